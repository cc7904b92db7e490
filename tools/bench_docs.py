"""From spaCy `Doc`s to records, with the shipped rules.

    python tools/bench_docs.py news.jsonl.gz wiki.jsonl.gz --before OTHER_VENV/bin/python

Stock spaCy annotates the texts beforehand. They are then given as a Doc for each text, and as a Doc for each sentence.
`--before` measures another release, with its own rules, beside this one. The least CPU time of three passes counts.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measuring import process, sample
from spacy.tokens import DocBin

from relboot.text.model import load_pipeline

TIMING = """
import sys, time, timeit, spacy, relboot
docs = list(spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank("en").vocab))
extractor = relboot.Extractor(relboot.Rules.load("std:all.rspec"))
count = sum(1 for _ in extractor.pipe(docs))
times = timeit.repeat(lambda: list(extractor.pipe(docs)), "gc.enable()", time.process_time, repeat=3, number=1)
print(sum(map(len, docs)) / min(times), count)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--before", help="the Python of another release's environment")
    options = parser.parse_args()
    whole = list(load_pipeline().pipe(sample(options.files, options.words)))
    kinds = {"texts": whole, "sentences": [sentence.as_doc() for doc in whole for sentence in doc.sents]}
    with tempfile.TemporaryDirectory() as folder:
        for kind, docs in kinds.items():
            DocBin(docs=docs).to_disk(path := Path(folder, "docs.spacy"))
            print(f"{len(docs):,} {kind}, {sum(map(len, docs)):,} tokens")
            speeds = []
            for name, python in {"now": sys.executable, "before": options.before}.items():
                if python:
                    speed, records = map(float, process(python, "-P", "-c", TIMING, path).output.split())
                    speeds.append(speed)
                    print(f"  {name:<8}{speed:9,.0f} tokens/s, {records:,.0f} records")
            if options.before:
                print(f"  {speeds[0] / speeds[1]:.2f} times as fast")


if __name__ == "__main__":
    main()
