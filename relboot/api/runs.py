"""One pass of some rules over input: files, indexed corpora in any mix with them, or text in memory."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from relboot.api.reporting import Reporter
from relboot.api.rules import PathLike
from relboot.api.sources import Files, Frame, Texts, apart, is_raw, passage_of
from relboot.corpus.manifest import is_corpus
from relboot.output.layout import Layout
from relboot.readers.inputs import can_bring_entities, input_size, place_fields, read
from relboot.readers.options import ReadOptions
from relboot.runtime.engine import Engine
from relboot.runtime.facts import Fact
from relboot.runtime.job import Job, unproduced_types
from relboot.support.chunking import chunked
from relboot.support.collector import collector_paused
from relboot.support.errors import RelbootError
from relboot.text.passage import Fault, Passage

if TYPE_CHECKING:
    from relboot.corpus.repository import Corpus
    from relboot.runtime.pipeline import Pipeline
    from relboot.text.annotator import Annotator
    from relboot.text.doc_content import DocContent, DocCopier
    from relboot.workbench.verification.verifier import Verifier

_DOC_TOKENS = 20_000  # in a batch of spaCy Docs

Results = Iterator[list[Fact | Fault]]
OnProgress = Callable[[int], object]


@dataclass
class Runner:
    """A job with what it runs on, each part made when it is first needed. `model_is_chosen` binds a corpus too."""

    job: Job
    reading: ReadOptions
    get_annotator: Callable[[], "Annotator"]
    workers: int = 1
    model_is_chosen: bool = False
    verifier: "Verifier | None" = None

    @cached_property
    def engine(self) -> Engine:
        return self.job.engine()

    @cached_property
    def pipeline(self) -> "Pipeline":
        from relboot.runtime.pipeline import Pipeline

        return Pipeline(self.engine, self.get_annotator())

    def results(self, items: Iterable[Passage | Fault], *, may_wait: bool) -> Results:
        from relboot.runtime.stream import in_runs, in_workers, stream

        runs = in_runs(items, may_wait=may_wait)
        return stream(self.pipeline, runs) if self.workers == 1 else in_workers(self.job, runs, self.workers)


def verifier_of(job: Job, judge: PathLike | None, reporter: Reporter) -> "Verifier":
    """Its `job` is to be run in place of this one."""
    from relboot.workbench.verification.verifier import Verifier  # A plain run loads nothing of the model.

    verifier = Verifier(job, None if judge is None else os.fspath(judge))
    for note in verifier.notes:
        reporter.warning(note)
    return verifier


def check_corpus(corpus: "Corpus", reading: ReadOptions, asked: "Annotator | None") -> None:
    """Raises unless it was indexed with the fields and the model that are asked for."""
    path = corpus.path
    for name in reading.keep_fields:
        if name not in corpus.keep_fields:
            raise RelbootError(f"{path}: the corpus lacks the field {name!r}; index it with --keep-field {name}")
    if (field := reading.date_field) and field.casefold() not in map(str.casefold, corpus.date_fields):
        raise RelbootError(f"{path}: the corpus has no dates from {field!r}; index it with --date-field {field}")
    if asked and (models := corpus.annotated_by.mismatch(asked.identity, asked.fingerprint)):
        raise RelbootError(f"{path}: annotated by {models}; leave --model out, or index the text with it")


class _Part(Protocol):
    """`kept` are the fields that it carries into the results, and `places` those that say where a result stands."""

    unit: str
    size: int | None
    kept: Sequence[str]
    places: Sequence[str]

    def unproduced_types(self) -> list[str]: ...
    def results(self, on_progress: OnProgress) -> Results: ...


class _RawFiles:
    def __init__(self, runner: Runner, paths: Sequence[str]) -> None:
        self._runner, self._paths = runner, paths
        self.unit, self.size = "B", input_size(paths, runner.reading)
        self.kept: Sequence[str] = runner.reading.keep_fields
        self.places: Sequence[str] = place_fields(paths, runner.reading)

    def unproduced_types(self) -> list[str]:
        if can_bring_entities(self._paths, self._runner.reading):
            return []
        return unproduced_types(self._runner.job.program.rule_set, self._runner.get_annotator().entity_types)

    def results(self, on_progress: OnProgress) -> Results:
        def on_bytes(count: int) -> None:
            on_progress(count)

        return self._runner.results(read(self._paths, self._runner.reading, on_bytes), may_wait=self.size is None)


class _Indexed:
    def __init__(self, runner: Runner, path: str) -> None:
        from relboot.corpus.repository import Corpus

        self._runner, self._corpus = runner, Corpus(path)
        self.unit = " sentences"
        self.size: int | None = len(self._corpus)
        self.kept: Sequence[str] = self._corpus.keep_fields
        self.places: Sequence[str] = self._corpus.place_fields
        check_corpus(self._corpus, runner.reading, runner.get_annotator() if runner.model_is_chosen else None)

    def unproduced_types(self) -> list[str]:
        return unproduced_types(self._runner.job.program.rule_set, self._corpus.entity_types)

    def results(self, on_progress: OnProgress) -> Results:
        engine, done = self._runner.engine, 0
        needs = [stage.needs for stage in engine.stages]
        for batch in self._corpus.candidates(engine.program.rule_set, fallback=False, also=needs):
            yield engine.facts(batch)
            on_progress(int(batch.numbers[-1]) + 1 - done)
            done = int(batch.numbers[-1]) + 1


class _InMemory:
    def __init__(self, runner: Runner, source: Texts | Frame) -> None:
        self._runner, self._source = runner, source
        self.unit = " texts"
        self.size: int | None = None
        self.kept: Sequence[str] = runner.reading.keep_fields
        self.places: Sequence[str] = ()

    def unproduced_types(self) -> list[str]:
        return []  # A record can bring any.

    def results(self, on_progress: OnProgress) -> Results:
        reading = self._runner.reading
        if isinstance(self._source, Frame):
            yield from self._of_passages(self._source.passages(reading), on_progress)
            return
        for raw, group in groupby(enumerate(self._source.items), lambda item: is_raw(item[1])):
            if raw:
                passages = (passage_of(text, str(place), reading) for place, text in group)
                yield from self._of_passages(passages, on_progress)
            else:
                yield from self._of_docs(group, on_progress)

    def _of_passages(self, items: Iterable[Passage | Fault], on_progress: OnProgress) -> Results:
        def counted() -> Iterator[Passage | Fault]:
            for item in apart(items):
                on_progress(1)
                yield item

        return self._runner.results(counted(), may_wait=False)

    def _of_docs(self, numbered: Iterable[tuple[int, Any]], on_progress: OnProgress) -> Results:
        from relboot.text.doc_content import DocCopier
        from relboot.text.spacy_doc import from_docs, kind_of, without_misread

        pipeline, copier = self._runner.pipeline, DocCopier()
        copies = (self._copy(copier, doc, str(place)) for place, doc in numbered)
        for chunk in chunked(copies, _DOC_TOKENS, lambda doc: 20 + len(doc.starts)):
            for docs in (list(group) for _, group in groupby(chunk, kind_of)):
                with collector_paused():
                    results = pipeline.facts_of(*without_misread(from_docs(docs), docs), [doc.name for doc in docs])
                yield results
                on_progress(len(docs))

    def _copy(self, copier: "DocCopier", doc: Any, name: str) -> "DocContent":
        """A Doc may change or be freed once the next is asked for."""
        from spacy.tokens import Doc

        if not isinstance(doc, Doc):
            raise TypeError(f"text {name} is a {type(doc).__name__}, not a str, a dict or a spaCy Doc")
        annotator, date = self._runner.pipeline.annotator, None
        if (field := self._runner.reading.date_field) is not None:
            given = doc._.get(field) if doc.has_extension(field) else doc.user_data.get(field)
            date = passage_of({"text": "", field: given}, name, ReadOptions(date_field=field)).date
        return copier.copy(doc, name, annotator.given_entities(doc), date)._replace(is_ours=annotator.has_made(doc))


class Run:
    """Making one checks that all the input is there, and warns of entity types that nothing produces."""

    def __init__(self, runner: Runner, source: Files | Texts | Frame, reporter: Reporter) -> None:
        self._reporter, self._parts = reporter, list(_parts(runner, source))
        self._rule_set, self._verifier = runner.job.program.rule_set, runner.verifier
        self._kept = list(dict.fromkeys(name for part in self._parts for name in part.kept))
        self._places = list(dict.fromkeys(name for part in self._parts for name in part.places))
        if self._kept:
            fields = {action.field: rule.name for rule in self._rule_set.rules for action in rule.actions}
            for name in fields.keys() & self._kept:
                raise RelbootError(f"the field {name!r} is both kept from the input and set by rule {fields[name]}")
        for entity_type in sorted(set.intersection(*(set(part.unproduced_types()) for part in self._parts))):
            reporter.warning(f"neither the model nor a rule produces @{entity_type}, so it never matches")

    def layout(self, *, facts: bool) -> Layout:
        return Layout(self._rule_set, self._kept, self._places, facts=facts, verified=bool(self._verifier))

    def chunks(self, *, show_progress: bool = True) -> Generator[list[Fact], None, None]:
        """The facts in the order of the input, each list as soon as it is known."""
        for part in self._parts:
            with self._reporter.progress(part.size, part.unit) as bar:
                if not show_progress:
                    bar.close()
                found = part.results(bar.update)
                for results in self._verifier.stream(found) if self._verifier else found:
                    bar.update(0)
                    if results:
                        bar.clear()
                        yield list(self._reporter.without_faults(results))


def _parts(runner: Runner, source: Files | Texts | Frame) -> Iterator[_Part]:
    if not isinstance(source, Files):
        yield _InMemory(runner, source)
        return
    for are_indexed, paths in groupby(source.paths, lambda path: is_corpus(Path(path))):
        if are_indexed:
            yield from (_Indexed(runner, path) for path in paths)
        else:
            yield _RawFiles(runner, list(paths))
