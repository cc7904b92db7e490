"""CPU time of annotation against stock `nlp.pipe`, and agreement with it.

    python tools/bench_annotate.py news.jsonl.gz --words 100000

Each line of the files is a JSON object with a "text". Agreement is measured on the same tokens and sentence
boundaries, before entities are cleaned. `--components` keeps the model off the kernels, like one of another build.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from measuring import read_texts
from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

from relboot.text.annotator import Annotator
from relboot.text.components import ComponentParser, ComponentRecogniser, pinned_doc
from relboot.text.draft import Draft
from relboot.text.model import DEFAULT_MODEL, load_pipeline
from relboot.text.model_input import Form
from relboot.text.passage import Passage, Sentence
from relboot.text.recognition import pieces
from relboot.text.segment.sentences import split
from relboot.text.stages import Stages

BATCH_SENTENCES = 1000


def sentences_of(texts: Sequence[str]) -> list[Sentence]:
    return [sentence for text in texts for sentence in split(Passage("", text))]


def annotator_of(model: str, by_components: bool) -> Annotator:
    if not by_components:
        return Annotator(model)
    nlp = load_pipeline(model)
    stages = Stages(nlp)
    return Annotator(nlp, recogniser=ComponentRecogniser(nlp, stages, {}), parser=ComponentParser(nlp, stages, {}))


def compare_time(model: str, annotator: Annotator, texts: Sequence[str]) -> None:
    """Both are loaded and have seen one sentence; neither has met the texts' words."""
    nlp = load_pipeline(model)
    nlp("Both start warm.")
    annotator.annotate([Sentence("", "Both start warm.")])

    started = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    stock = time.process_time() - started

    started = time.process_time()
    sentences = sentences_of(texts)
    for first in range(0, len(sentences), BATCH_SENTENCES):
        annotator.annotate(sentences[first : first + BATCH_SENTENCES])
    ours = time.process_time() - started

    words = sum(len(text.split()) for text in texts)
    print(f"{words:,} words")
    print(f"stock nlp.pipe  {stock:7.2f} s  {words / stock:7,.0f} words/s")
    print(f"relboot         {ours:7.2f} s  {words / ours:7,.0f} words/s  {stock / ours:.2f} times stock")


def stock_doc(nlp: Language, forms: Sequence[Form]) -> Doc:
    """From spaCy's own tokenizer wherever it gives the same tokens, so that its norms are put to the test too."""
    ours = pinned_doc(nlp, forms)
    doc = nlp.make_doc(ours.text)
    if [token.text for token in doc] != [token.text for token in ours]:
        return ours
    for token in doc:
        token.is_sent_start = token.i == 0
    return doc


def compare_labels(model: str, annotator: Annotator, texts: Sequence[str]) -> None:
    nlp = load_pipeline(model)
    batch = annotator.tokenize(sentences_of(texts))
    part = Draft(batch).without_asides(range(len(batch)))
    shown = annotator.present(batch, part)
    syntax = annotator.parser.syntax(shown, parse=True)
    docs = list(nlp.pipe(stock_doc(nlp, forms) for forms in shown.sentences()))
    tokens = [token for doc in docs for token in doc]
    for name, ours, stock in (
        ("tags", syntax.tags, [token.tag_ for token in tokens]),
        ("heads", syntax.heads, [token.head.i - token.i for token in tokens]),
        ("parser labels", syntax.deps, [token.dep_ for token in tokens]),
        ("lemmas", syntax.lemmas, [token.lemma_ for token in tokens]),
        ("parts of speech", syntax.pos, [token.pos_ for token in tokens]),
    ):
        report(name, sum(left == right for left, right in zip(ours, stock, strict=True)), len(tokens))
    written = (written for _, _, written in pieces(batch, part, shown))
    found = set(annotator.recogniser.entities(shown, written).guessed)
    expected = {
        (first + entity.start, first + entity.end, entity.label_)
        for first, doc in zip(shown.bounds.tolist(), docs, strict=False)
        for entity in doc.ents
    }
    report("entities", len(found & expected), len(found | expected))


def report(name: str, equal: int, total: int) -> None:
    print(f"{name:16}{equal / max(total, 1):9.3%} equal  ({total - equal:,} of {total:,} differ)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=100_000, help="in all, taken evenly from the files")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--components", action="store_true")
    options = parser.parse_args()
    texts = [text for path in options.files for text in read_texts(path, options.words // len(options.files))]
    annotator = annotator_of(options.model, options.components)
    with threadpool_limits(1):
        compare_time(options.model, annotator, texts)
        compare_labels(options.model, annotator, texts)


if __name__ == "__main__":
    main()
