"""Times `relc check` against `relc compile`: CPU seconds of whole processes, the least of several runs.

    python tools/bench_check.py [FILE.rspec ...] [--sizes 300 1000 5000]

The generated files resemble learned ones: short rules at three levels over a small, skewed vocabulary, so that many
share their words. Half the rules are of a relation whose two arguments have one type, and so could be in conflict.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from measuring import relc

RELATIONS = "relation AT(org: @ORG, loc: @LOC);;\nrelation BUYS(buyer: @ORG, bought: @ORG);;\n"
ARGUMENTS = {"AT": ("@ORG:org", "@LOC:loc"), "BUYS": ("@ORG:buyer", "@ORG:bought")}
SMALL_WORDS = (",", "of", "in", "the", "to", "at", "for", "'s")


def generate(count: int) -> str:
    chance = random.Random(count)

    def word(parity: int) -> str:
        return f'"word{2 * int(250 ** chance.random()) + parity}"'

    def body() -> str:
        relation, turned = chance.choice(list(ARGUMENTS)), chance.randrange(2)
        first, second = ARGUMENTS[relation][:: -1 if turned else 1]
        head = word(turned) if chance.random() < 0.8 else f"{{ {' | '.join(word(turned) for _ in range(4))} }}"
        small = [f'"{each}"' for each in chance.choices(SMALL_WORDS, k=2)]
        if (kind := chance.random()) < 0.25:
            return f"{relation} @post-DP {head} {{ Subject: {first}, Complement: PP[{small[0]} {second}] }}"
        if kind < 0.5:
            return f"{relation} @post-SP {first} #VG[{head.strip('{}')}] {small[0]} {second}"
        middle = [head, *chance.sample([*small, word(turned), "_{0,3}"], chance.randrange(4))]
        chance.shuffle(middle)
        return f"{relation} @post-NE {first} {' '.join(middle)} {second}"

    return RELATIONS + "".join(f"r{n} ==> {body()}; score {chance.uniform(0.7, 1):.2f};;\n" for n in range(count))


def cpu_seconds(arguments: list[str], runs: int) -> tuple[float, str]:
    costs = [relc(*arguments, may_fail=True) for _ in range(runs)]
    return min(cost.cpu for cost in costs), costs[-1].output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--sizes", nargs="*", type=int, default=[300, 1000, 5000])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for size in options.sizes:
            options.files.append(Path(folder, f"generated_{size}.rspec"))
            options.files[-1].write_text(generate(size), encoding="utf-8")
        print(f"{'file':28} {'rules':>6} {'examples':>8} {'findings':>8} {'compile':>8} {'check':>8} {'ratio':>6}")
        for path in options.files:
            compiling, _ = cpu_seconds(["compile", str(path), "-o", f"{folder}/out.relc"], options.runs)
            checking, output = cpu_seconds(["check", str(path), "--format=json"], options.runs)
            report = json.loads(output)
            counts = f"{report['rules']:6} {report['examples']:8} {len(report['findings']):8}"
            print(f"{path.name:28} {counts} {compiling:7.2f}s {checking:7.2f}s {checking / compiling:6.1f}")


if __name__ == "__main__":
    main()
