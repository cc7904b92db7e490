"""What it costs to start: the first run on a machine, and a run with a long word list.

    python tools/bench_start.py --before OTHER_VENV/bin/python

Each figure is that of a whole process on three sentences. `--before` measures another release beside this one. The list
has made-up names of firms: a tenth have a comma or an ampersand, and one in fifty has an accent.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from unittest.mock import patch

from measuring import RELC, Cost, process

from relboot.support.files import cache_folder

TEXT = "Ann Lee, the chairman of Acme Corp, was born on May 5, 1960. {} bought Reno-based Bolt Inc. Bob Ray resigned.\n"
RULES = """relation BUYS(buyer: @FIRM);;
$FIRMS = file "firms.txt";;
firm ==> @FIRM @pre-NE $FIRMS;;
buys ==> BUYS @post-NE @FIRM:buyer "buy";;
"""
SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou", ["", "n", "r", "l"])]
ENDINGS = [" Inc", " Corp", " Ltd.", " Holdings", " Group", " Systems", " Bank", " Foods", ""] * 2 + [", Inc.", " & Co"]


def firms(count: int) -> Iterator[str]:
    chance = random.Random(0)
    for number in range(count):
        words = ("".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))) for _ in range(chance.randint(1, 2)))
        yield " ".join(words).title().replace("e", "é" if number % 25 == 0 else "e") + chance.choice(ENDINGS)


def run(python: str, rules: object, scratch: Path, cache: Path) -> Cost:
    with patch.dict(os.environ, RELBOOT_CACHE=str(cache)):
        cost = process(python, "-P", *RELC[1:], "run", rules, scratch / "text.txt")
    if not cost.lines:
        sys.exit(f"{rules} found nothing")
    return cost


def cache_with_models(folder: Path) -> Path:
    folder.mkdir()
    (folder / "models").symlink_to(cache_folder() / "models")
    return folder


def measure(python: str, scratch: Path, number: int) -> dict[str, float]:
    cache = cache_with_models(scratch / f"cache-{number}")
    first, second = (run(python, "std:all.rspec", scratch, cache) for _ in range(2))
    _, listed = (run(python, scratch / "firms.rspec", scratch, cache) for _ in range(2))
    return {
        "first run, s": first.cpu,
        "of which compiling, s": first.cpu - second.cpu,
        "with the list, s": listed.cpu,
        "with the list, MB": listed.megabytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--before", help="the Python of another release's environment")
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3, help="the least of each figure counts")
    options = parser.parse_args()
    pythons = list(filter(None, [sys.executable, options.before]))
    with tempfile.TemporaryDirectory() as name:
        scratch, names = Path(name), list(firms(options.lines))
        (scratch / "firms.txt").write_text("\n".join(names), encoding="utf-8")
        (scratch / "firms.rspec").write_text(RULES, encoding="utf-8")
        (scratch / "text.txt").write_text(TEXT.format(names[-1]), encoding="utf-8")
        runs = [measure(python, scratch, number) for number, python in enumerate(pythons * options.runs)]
    for figure in runs[0]:
        now, *before = (min(each[figure] for each in runs[at :: len(pythons)]) for at in range(len(pythons)))
        print(f"{figure:<24}{now:8.1f}", *(f"against {old:.1f}: {now / old:.2f} of it" for old in before))


if __name__ == "__main__":
    main()
