import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from relboot.workbench.search import Hit, Tally

_SHOWN = 20


@click.command()
@click.argument("corpus", type=click.Path(path_type=Path))
@click.argument("pattern")
@click.option(
    "--rules", multiple=True, metavar="RULES", help="Use this file's word lists and entity rules. Repeatable."
)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Give each capture's N commonest values instead.")
@click.option("--count", is_flag=True, help="Give only the number of matches.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Show the first N matches; 0 for all.  [default: {_SHOWN} as a table, all as JSON Lines]",
)
@click.option("--no-repeats", is_flag=True, help="Leave out sentences that repeat an earlier one.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "jsonl"], case_sensitive=False),
    help="By default a table on a terminal, and JSON Lines otherwise.",
)
def command(
    corpus: Path,
    pattern: str,
    rules: tuple[str, ...],
    top: int | None,
    count: bool,
    limit: int | None,
    no_repeats: bool,
    output_format: str | None,
) -> None:
    """Find a pattern in an indexed corpus.

    PATTERN is written as in a rule, and may begin with a level:

    \b
      relc search news '@LOC:loc "-based" @ORG:org' --top 10
      relc search news '@post-DP "hire" { Subject: @ORG:org, Object: _:who }'
    """
    if count and top:
        raise click.UsageError("give --count or --top, not both")
    from relboot.corpus.repository import Corpus
    from relboot.text.document import Fault
    from relboot.workbench.search import Search, Tally

    as_table = (output_format or ("table" if sys.stdout.isatty() else "jsonl")) == "table"
    if limit is None:
        limit = 0 if count or top else _SHOWN if as_table else sys.maxsize
    else:
        limit = 0 if count else limit or sys.maxsize
    search = Search(Corpus(corpus), pattern, rules=rules)
    for warning in search.warnings:
        click.echo(warning, err=True)
    tally, faults = Tally((search.captures or ["match"]) if top else ()), 0
    for hit in search.hits(repeats=not no_repeats):
        if isinstance(hit, Fault):
            faults += 1
            click.echo(f"error: {hit.message}", err=True)
            continue
        tally.add(hit)
        if tally.hits <= limit:
            _show(hit, as_table)
    if top:
        _show_top(tally, top, as_table)
    sys.stdout.flush()
    if count:
        click.echo(tally.hits)
    else:
        more = f"; {limit:,} shown, and --limit 0 shows all" if 0 < limit < tally.hits else ""
        click.echo(f"{tally.hits:,} {'match' if tally.hits == 1 else 'matches'}{more}", err=not as_table)
    sys.exit(1 if faults else 0)


def _style(text: str, matched: bool, captured: bool) -> str:
    return click.style(text, fg="cyan" if captured else None, bold=True) if matched or captured else text


def _show(hit: "Hit", as_table: bool) -> None:
    from relboot.runtime.output import JsonLines
    from relboot.workbench.search_display import show_hit

    if as_table:
        click.echo(show_hit(hit, _style))
    else:
        JsonLines(sys.stdout.buffer).write([hit])


def _show_top(tally: "Tally", top: int, as_table: bool) -> None:
    from relboot.runtime.output import JsonLines
    from relboot.workbench.search_display import show_top

    if as_table:
        click.echo("\n".join(show_top(tally, top)) + "\n")
        return
    for name, values in tally.values.items():
        rows = [{"capture": name, "value": value, "count": times} for value, times in values.most_common(top)]
        JsonLines(sys.stdout.buffer).write(rows)
