"""Precision, recall and F1, by mention and by distinct instance.

A result is right when a gold mention has its relation and overlaps each of its required arguments.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from relboot.compiler.normal import Argument, Relation
from relboot.runtime.aliases import Aliases
from relboot.runtime.facts import Fact, Mention
from relboot.runtime.instances import fullest_keys, key_of
from relboot.workbench.evaluation_gold import GoldDocument, GoldMention


class Measure(Struct, frozen=True):
    """`right` of the `results` are right, and they find `found` of the `gold`. The shares are in percent."""

    results: int
    right: int
    gold: int
    found: int
    precision: float
    recall: float
    f1: float


class Scores(Struct, frozen=True):
    """The Extraction and Retrieval measures of Niu et al."""

    mentions: Measure
    instances: Measure


class Judged(NamedTuple):
    fact: Fact
    hits: frozenset[int]  # the gold mentions that it gets right, as places in `Comparison.gold`


class Extent(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlap(one: Extent, other: Extent) -> bool:
    return one.start < other.end and other.start < one.end


def _measure(results: int, right: int, gold: int, found: int) -> Measure:
    precision, recall = 100 * right / max(results, 1), 100 * found / max(gold, 1)
    f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
    return Measure(results, right, gold, found, precision, recall, f1)


class Comparison:
    """Results against gold. Only the relations that the gold has are judged."""

    def __init__(
        self,
        facts: Iterable[Fact],
        documents: Sequence[GoldDocument],
        relations: Sequence[Relation],
        aliases: Aliases | None = None,
    ) -> None:
        self.gold = [(document.passage.doc, mention) for document in documents for mention in document.mentions]
        self.required = _required_arguments([mention for _, mention in self.gold], relations)
        self._optional = {(r.name, a.name) for r in relations for a in r.arguments if a.optional}
        places: dict[tuple[str, str], list[int]] = defaultdict(list)
        for place, (doc, mention) in enumerate(self.gold):
            places[doc, mention.relation].append(place)
        self.judged = [
            Judged(fact, frozenset(at for at in places[fact.doc, fact.relation] if self._agree(fact, self.gold[at][1])))
            for fact in facts
            if fact.relation in self.required
        ]
        aliases = aliases or Aliases()
        items: list[GoldMention | Fact] = [*(mention for _, mention in self.gold), *(j.fact for j in self.judged)]
        keys = [key_of(item.relation, self.required[item.relation], item.args, aliases) for item in items]
        gold_keys, result_keys = keys[: len(self.gold)], keys[len(self.gold) :]
        # What the gold's instances are must not depend on the results.
        among_gold, among_all = fullest_keys(gold_keys), fullest_keys(keys)
        self._gold_keys = [among_gold[key] for key in gold_keys]
        as_gold = {among_all[key]: among_gold[key] for key in gold_keys} | among_gold
        self._result_keys = [as_gold.get(key) or as_gold.get(among_all[key], among_all[key]) for key in result_keys]

    def decisive(self, mention: GoldMention) -> dict[str, Mention]:
        """The arguments that a result must get right: the required ones, or all if it has none of those."""
        required = {name: arg for name, arg in mention.args.items() if (mention.relation, name) not in self._optional}
        return required or mention.args

    def _agree(self, fact: Fact, mention: GoldMention) -> bool:
        return all(name in fact.args and overlap(fact.args[name], arg) for name, arg in self.decisive(mention).items())

    def scores(self, relation: str | None = None, counts: Callable[[Fact], bool] = lambda _: True) -> Scores:
        """Of the results that `counts` accepts, against all the gold of one relation or of every one."""
        gold = [
            key for key, (_, item) in zip(self._gold_keys, self.gold, strict=True) if relation in (None, item.relation)
        ]
        results = [
            (key, hits)
            for key, (fact, hits) in zip(self._result_keys, self.judged, strict=True)
            if relation in (None, fact.relation) and counts(fact)
        ]
        found = {place for _, hits in results for place in hits}
        given, known = {key for key, _ in results}, set(gold)
        right_instances = {key for key, hits in results if hits} | (given & known)
        found_instances = {self._gold_keys[place] for place in found} | (given & known)
        return Scores(
            _measure(len(results), sum(bool(hits) for _, hits in results), len(gold), len(found)),
            _measure(len(given), len(right_instances), len(known), len(found_instances)),
        )

    def misses(self) -> list[tuple[str, GoldMention]]:
        found = {place for judged in self.judged for place in judged.hits}
        return [item for place, item in enumerate(self.gold) if place not in found]

    def false_results(self) -> list[Fact]:
        return [judged.fact for judged in self.judged if not judged.hits]


def _required_arguments(gold: Sequence[GoldMention], relations: Iterable[Relation]) -> Mapping[str, list[Argument]]:
    """For each relation of the gold, what identifies an instance. One that is not declared goes by the gold's names."""
    declared = {relation.name: relation.arguments for relation in relations}
    required = {}
    for mention in gold:
        arguments = declared.get(mention.relation) or tuple(map(Argument, mention.args))
        required[mention.relation] = [argument for argument in arguments if not argument.optional] or [*arguments]
    return required
