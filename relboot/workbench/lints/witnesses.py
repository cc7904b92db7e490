"""Makes up a sentence that two patterns should both match. Only the real matcher can say whether they do."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import re2

from relboot.compiler import normal as n
from relboot.compiler.walk import affirmed, descend
from relboot.spelling import term
from relboot.workbench.lints.automata import Automaton, Edge, OverBudget, Position, shortest_text
from relboot.workbench.lints.regexes import sample
from relboot.workbench.lints.trees import Embedding
from relboot.workbench.lints.units import Take, Types, first_term

_NAMES = {
    "ORG": ("Acme", "Bolt", "Corex", "Dynatel"),
    "PER": ("Ann Lee", "Bob Owl", "Cy Fox", "Di Roe"),
    "LOC": ("Reno", "Oslo", "Lima", "Kyoto"),
}
_OTHER_NAMES = ("Alpha", "Beta", "Gamma", "Delta")
_FILLERS = ("apples", "boxes", "cars", "doors")
_BEFORE_THE_HEAD = ("Subject", "Possessor", "Modifier")


class Specimen(NamedTuple):
    """A unit to write. Without `text`, any word or name will do."""

    text: str
    entity: str
    traits: frozenset[str]


def witness(
    first: n.Pattern | n.Trees, second: n.Pattern | n.Trees, level: n.Level, types: Types, names: Collection[str]
) -> str | None:
    """With its entities marked. It has only words that `first` names, so it is no mere splice of the two."""
    hints = [form for form in descend(second) if isinstance(form, n.Words | n.Equals | n.Matches)]
    if isinstance(first, n.Trees) and isinstance(second, n.Trees):
        units = _tree_units(first, second, types, names, hints)
    else:
        assert not isinstance(first, n.Trees) and not isinstance(second, n.Trees)
        try:
            whole, sought = (Automaton(each, level, types, names, guards=False) for each in (first, second))
            units = _linear_units(whole, sought, hints)
        except OverBudget:
            return None
    return _written(units) if units else None


def _linear_units(whole: Automaton, sought: Automaton, hints: Sequence[n.Test]) -> list[Specimen]:
    def fits(letter: Specimen | Edge, position: Position) -> bool:
        if isinstance(letter, Specimen):
            return isinstance(position, Take) and _passes(letter, position.test)
        return letter == position

    letters: dict[Specimen | Edge, None] = {}
    for position in whole.positions.values():
        if isinstance(position, Take | Edge):
            letters |= dict.fromkeys(_specimens(position.test, hints) if isinstance(position, Take) else [position])
    text = shortest_text(whole, sought, list(letters), (fits, fits), found=True)
    return [letter for letter in text or () if isinstance(letter, Specimen)]


def _tree_units(
    first: n.Trees, second: n.Trees, types: Types, names: Collection[str], hints: Sequence[n.Test]
) -> list[Specimen]:
    chosen: dict[n.Test, Specimen] = {}

    def fits(narrow: Take, wide: Take) -> bool:
        specimen = next((each for each in _specimens(narrow.test, hints) if _passes(each, wide.test)), None)
        if specimen:
            chosen[narrow.test] = specimen
        return specimen is not None

    def units(node: n.Node) -> Iterator[Specimen]:
        """In the order of a plain clause."""
        test = Take.of(node.test, node.captures, n.Level.POST_DP, types).test
        head = chosen.get(test) or next(_specimens(test, ()), Specimen("", "", frozenset()))
        below = [(branch.path[0].labels[0], branch.node) for branch in node.branches if branch.mode != "absent"]
        for role, dependent in (each for role in _BEFORE_THE_HEAD for each in below if each[0] == role):
            yield from units(dependent)
            if role == "Possessor":
                yield Specimen("'s", "", frozenset())
        is_verb = any(role in ("Subject", "Object") for role, _ in below)
        yield head._replace(traits=head.traits | {"VG"}) if is_verb else head
        for role, dependent in sorted(below, key=lambda each: each[0] != "Object"):
            if role == "Apposition":
                yield Specimen(",", "", frozenset())
            if role not in _BEFORE_THE_HEAD:
                yield from units(dependent)

    root = next((root for root in first.roots if Embedding(types, names, fits).anywhere(second, root)), None)
    return list(units(root)) if root else []


def _specimens(test: n.Test, hints: Sequence[n.Test]) -> Iterator[Specimen]:
    """Units that pass the test: first those that a hint would take too."""
    parts = list(affirmed(test))
    texts = [text for part in parts for text in _texts(part, hints)]
    entities = [part.label for part in parts if isinstance(part, n.IsEntity)]
    traits = frozenset(part.trait for part in parts if isinstance(part, n.Has))
    for text in dict.fromkeys(["", *texts]):
        for entity in dict.fromkeys(["", *entities]):
            if _passes(specimen := Specimen(text, entity, traits), test):
                yield specimen


def _texts(test: n.Test, hints: Iterable[n.Test]) -> Iterator[str]:
    if isinstance(test, n.Words):
        shared = (_shared_term(test.terms, hint) for hint in hints)
        yield from (*filter(None, shared), first_term(test.terms))
    elif isinstance(test, n.Equals | n.Matches) and test.attribute not in ("pos", "tag"):
        shared = (_shared_term(hint.terms, test) for hint in hints if isinstance(hint, n.Words))
        yield from (*filter(None, shared), test.value if isinstance(test, n.Equals) else sample(test.source))


@lru_cache(maxsize=4096)
def _shared_term(terms: n.Terms, test: n.Test) -> str | None:
    if isinstance(test, n.Words):
        return min(terms & test.terms, default=None)
    return min((each for each in terms if _passes(Specimen(each, "", frozenset()), test)), default=None)


def _passes(unit: Specimen, test: n.Test) -> bool:
    """What only the model knows is taken to pass."""
    match test:
        case n.Words(terms):
            return unit.text in terms or term(unit.text) in terms
        case n.IsEntity(label):
            return unit.entity == label
        case n.Equals("pos" | "tag") | n.Matches("pos" | "tag") | n.Not(n.Equals("pos" | "tag")):
            return True
        case n.Equals(_, value):
            return unit.text == value
        case n.Matches(_, regex):
            return bool(unit.text and re2.fullmatch(regex, unit.text))
        case n.Has("passive" | "negated" as trait):
            return trait in unit.traits
        case n.Has("NG"):
            return unit.traits <= {"NG"}
        case n.Has(trait):
            return not unit.entity and (trait in unit.traits or unit.traits.isdisjoint({"NG", "P", "passive"}))
        case n.Not(denied):
            return not _passes(unit, denied)
        case n.AnyOf(options):
            return any(_passes(unit, option) for option in options)
        case n.AllOf(parts):
            return all(_passes(unit, part) for part in parts)


def _written(units: Sequence[Specimen]) -> str:
    words: list[str] = []
    for unit in units:
        if unit.entity:
            names = [f"[{name}|{unit.entity}]" for name in _NAMES.get(unit.entity, _OTHER_NAMES)]
            words.append(f"[{unit.text}|{unit.entity}]" if unit.text else _unused(names, words))
        elif unit.traits - {"NG", "P"}:
            words.append(_verb_group(unit.text or "see", unit.traits))
        else:
            words.append(unit.text or ("with" if "P" in unit.traits else _unused(_FILLERS, words)))
    return " ".join(words)


def _unused(options: Sequence[str], used: Collection[str]) -> str:
    return next((option for option in options if option not in used), options[-1])


def _verb_group(verb: str, traits: frozenset[str]) -> str:
    """After "will" the model takes nearly any word for a verb."""
    auxiliary = "will not" if "negated" in traits else "will"
    if "passive" in traits:
        return f"{auxiliary} be {verb if verb.endswith('ed') else verb.removesuffix('e') + 'ed'}"
    return verb if verb.endswith("ed") and "negated" not in traits else f"{auxiliary} {verb}"
