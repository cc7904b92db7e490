"""The entry point. Each command is the `command` of a module of its name, imported only when it is called."""

import os
import pkgutil
import sys
from importlib import import_module

import click

from relboot.cli import commands
from relboot.support.collector import collect_rarely
from relboot.support.errors import RelbootError
from relboot.support.terminal import printable


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has all that it wants. Python would complain as it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            ctx.exit(130)
        except RelbootError as error:
            click.echo(printable(error.report()), err=True)
            ctx.exit(1)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            click.echo(printable(f"error: {cause}"), err=True)
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="relboot", prog_name="relc")
def main() -> None:
    """Learn, edit, compile and run rules that extract relations from English text."""
    collect_rarely()
