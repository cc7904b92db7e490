"""How long `relc diff` takes for an edit of one rule, beside one full run.

    python tools/bench_diff.py CORPUS rules/location_of.rspec

Each edit removes one rule; the rules are chosen evenly through the file, of whatever kind. Both versions
are source files, and each figure is of the whole `relc` process.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from measuring import relc

from relboot.corpus.repository import Corpus
from relboot.syntax import ast
from relboot.syntax.parser import parse
from relboot.syntax.printer import print_file


def timed(*arguments: object) -> tuple[float, float, str]:
    """Seconds by the clock and of CPU, and the last line of the output."""
    cost = relc(*arguments)
    return cost.wall, cost.cpu, cost.output.rstrip().rpartition("\n")[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("rules", type=Path)
    parser.add_argument("--edits", type=int, default=8)
    options = parser.parse_args()
    statements = parse(options.rules.read_text(encoding="utf-8-sig"), options.rules.name).statements
    rules = [statement for statement in statements if isinstance(statement, ast.Rule | ast.Expand)]
    print(f"{Corpus(options.corpus).token_count:,} tokens, {len(rules)} rules\n  clock    CPU")
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(options.rules.parent, Path(scratch) / "rules"))
        old, new = folder / options.rules.name, folder / "edited.rspec"
        for rule in rules[:: max(len(rules) // options.edits, 1)][: options.edits]:
            new.write_text(print_file(ast.File(tuple(each for each in statements if each is not rule))), "utf-8")
            clock, cpu, totals = timed("diff", old, new, "--corpus", options.corpus)
            figures.append((clock, cpu))
            print(f"{clock:7.1f}{cpu:7.1f}  without line {rule.span.line}: {totals}", flush=True)
        for name, summary in ("median", statistics.median), ("worst", max):
            print("".join(f"{summary(column):7.1f}" for column in zip(*figures, strict=True)), "", name, flush=True)
        clock, cpu, _ = timed("run", old, options.corpus)
        print(f"{clock:7.1f}{cpu:7.1f}  one full run")


if __name__ == "__main__":
    main()
