"""What the benchmarks share: samples of text, the cost of a whole process, and the speed of stock spaCy."""

import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

RELC = [sys.executable, "-c", "from relboot.cli.main import main; main()"]
# A child's peak memory starts from its parent's, so each command is started by a small process, not by this one.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
sys.exit(status)
"""
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # of the largest process
    output: str

    @property
    def lines(self) -> int:
        return self.output.count("\n")


def process(*command: object, may_fail: bool = False) -> Cost:
    """`may_fail` lets a command that prints its findings exit with 1."""
    measured = [sys.executable, "-c", MEASURE, *map(str, command)]
    done = subprocess.run(measured, capture_output=True, encoding="utf-8", env=os.environ | ONE_THREAD)
    if done.returncode and not (may_fail and done.stdout):
        sys.exit(done.stderr)
    wall, cpu, peak = map(float, done.stderr.split()[-3:])
    return Cost(wall, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout)


def relc(*arguments: object, may_fail: bool = False) -> Cost:
    return process(*RELC, *arguments, may_fail=may_fail)


def read_texts(path: Path, words: int) -> Iterator[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        for line in lines:
            text = json.loads(line)["text"]
            yield text
            words -= len(text.split())
            if words <= 0:
                return


def sample(files: Sequence[Path], words: int) -> list[str]:
    return [text for path in files for text in read_texts(path, words // len(files))]


def count_words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def write_texts(texts: Sequence[str], path: Path) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")


def stock_speed(texts: Sequence[str]) -> float:
    """Words a second of CPU time."""
    from threadpoolctl import threadpool_limits

    from relboot.text.model import load_pipeline

    nlp = load_pipeline()
    with threadpool_limits(1):
        nlp("It starts warm.")
        started = time.process_time()
        for _ in nlp.pipe(texts):
            pass
        speed = count_words(texts) / (time.process_time() - started)
    print(f"stock nlp.pipe  {speed:,.0f} words/s on {count_words(texts):,} words")
    return speed
