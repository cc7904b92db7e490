"""What indexing costs, how it scales, and how fast a corpus answers.

    python tools/bench_corpus.py news.jsonl.gz wiki.jsonl.gz --words 2000000 --corpus CORPUS

Each line of the files is a JSON object with a "text". `--words` of them are indexed with one worker and with two, and a
tenth of that with one. Size, search and rules are measured on CORPUS, or else on that sample. Stock `nlp.pipe` is timed
on `--stock-words`, without loading the model, and scaled by words. Every relc figure is of the whole process.
bench_annotate.py measures agreement with stock.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from measuring import Cost, count_words, relc, sample, stock_speed, write_texts

from relboot.corpus.repository import Corpus

RARE = range(5, 11)  # occurrences of a rare word


def index(texts: Sequence[str], folder: Path, workers: int = 1) -> Cost:
    source = folder.with_suffix(".jsonl")
    write_texts(texts, source)
    return relc("index", source, "-o", folder, "--workers", workers)


def measure_indexing(texts: Sequence[str], scratch: Path, stock: float) -> None:
    tenth = texts[::10]
    one, two = index(texts, scratch / "sample"), index(texts, scratch / "two", workers=2)
    small, words = index(tenth, scratch / "tenth"), count_words(texts)
    print(f"index           {words / one.cpu:,.0f} words/s on {words:,}: {words / one.cpu / stock:.1f} times stock")
    print(
        f"two workers     {two.wall:.1f} s against {one.wall:.1f} s on the clock: {one.wall / two.wall:.2f} times one"
    )
    print(
        f"{words / count_words(tenth):.1f} times the words  {one.cpu / small.cpu:.1f} times the time, "
        f"{one.megabytes / small.megabytes:.2f} times the memory ({small.megabytes:.0f} and {one.megabytes:.0f} MB)"
    )


def measure_reading(corpus: Corpus) -> int:
    """Gives the corpus's words."""
    started = time.process_time()
    tokens = sum(len(batch.tokens.word) for batch in corpus.batches())
    print(f"reading all     {time.process_time() - started:.2f} s for {tokens:,} tokens")
    words = raw = 0
    for batch in corpus.batches():
        texts = [sentence.text for sentence in batch.sentences]
        words += count_words(texts)
        raw += len(" ".join(texts).encode())
    size = sum(path.stat().st_size for path in corpus.path.rglob("*") if path.is_file())
    print(f"size on disk    {size / 1e6:.1f} MB for {words:,} words, {raw / 1e6:.1f} MB: {size / raw:.2f} times")
    return words


def measure_search(corpus: Corpus, single: Path, runs: int) -> None:
    counts = corpus.frequencies()
    rare = sorted(word for word, count in counts.items() if count in RARE and word.isascii() and word.isalpha())
    word = max(rare[:: max(len(rare) // 20, 1)], key=counts.__getitem__)
    index([f"We saw {word} there."], single)
    relc("search", single, f'"{word}"')  # The first run compiles the kernels.
    costs = [[relc("search", path, f'"{word}"').wall for path in (corpus.path, single)] for _ in range(runs)]
    large, small = map(statistics.median, zip(*costs, strict=True))
    print(f"search          {large:.2f} s for {word!r} ({counts[word]} times), {small:.2f} s in one document: ", end="")
    print(f"{large / small:.2f} times")


def measure_rules(corpus: Corpus, rules: str, single: Path, stock_seconds: float) -> None:
    relc("run", rules, single)
    alone, whole = relc("run", rules, corpus.path, "--no-fallback"), relc("run", rules, corpus.path)
    print(f"{rules}   {alone.cpu:.1f} s for {alone.lines:,} results: {stock_seconds / alone.cpu:.0f} times stock")
    print(f"with fallbacks  {whole.cpu:.1f} s for {whole.lines:,} results: {whole.cpu / alone.cpu:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=2_000_000, help="to index; 0 measures only --corpus")
    parser.add_argument("--stock-words", type=int, default=100_000)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--rules", default="std:all.rspec")
    parser.add_argument("--runs", type=int, default=7, help="of each search")
    options = parser.parse_args()
    if not options.words and not options.corpus:
        parser.error("--words 0 needs --corpus")
    stock = stock_speed(sample(options.files, options.stock_words))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.words:
            index(["The first run compiles the kernels."], scratch / "warm")
            measure_indexing(sample(options.files, options.words), scratch, stock)
        corpus = Corpus(options.corpus or scratch / "sample")
        words = measure_reading(corpus)
        measure_search(corpus, scratch / "single", options.runs)
        measure_rules(corpus, options.rules, scratch / "single", words / stock)


if __name__ == "__main__":
    main()
