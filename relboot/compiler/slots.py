"""The captures of a rule that a result depends on, as numbered slots."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from relboot.compiler import normal as n
from relboot.compiler.walk import capture_names, descend

# The slot of an entity rule that takes all of its match. No capture can have this name.
WHOLE_MATCH = ""


class Slots(NamedTuple):
    """`names` are in the order of the source."""

    names: list[str]
    arguments: frozenset[str]
    required: frozenset[str]
    types: dict[str, str]

    def bits(self, names: Iterable[str]) -> int:
        wanted = set(names)
        return sum(1 << slot for slot, name in enumerate(self.names) if name in wanted)


def slots_of(rule: n.Rule, relation: n.Relation | None) -> Slots:
    if relation is None:
        return Slots([WHOLE_MATCH], frozenset([WHOLE_MATCH]), frozenset([WHOLE_MATCH]), {})
    arguments = frozenset(argument.name for argument in relation.arguments)
    read = {action.value.capture for action in rule.actions if isinstance(action.value, n.CaptureValue)}
    # Under `longest` even an idle capture takes what it can from the later ones.
    names = [name for name in dict.fromkeys(capture_names(rule.pattern)) if rule.longest or name in arguments | read]
    if rule.yields == "veto":
        required = arguments & _always_entered(rule.pattern)
    else:
        required = frozenset(argument.name for argument in relation.arguments if not argument.optional)
    types = {argument.name: argument.entity_type for argument in relation.arguments if argument.entity_type}
    return Slots(names, arguments, required, types)


def _always_entered(form: n.Form) -> set[str]:
    match form:
        case n.Capture():
            return _always_entered(form.item) | (set() if _may_be_empty(form.item) else {form.name})
        case n.Repeat() if form.least:
            return _always_entered(form.item)
        case n.Series():
            return set[str]().union(*map(_always_entered, form.items))
        case n.Choice(branches=branches) | n.Trees(roots=branches) if branches:
            return set.intersection(*map(_always_entered, branches))
        case n.Node():
            below = (_always_entered(branch.node) for branch in form.branches if branch.mode == "required")
            return set(form.captures).union(*below)
    return set()


def _may_be_empty(pattern: n.Pattern) -> bool:
    match pattern:
        case n.Unit():
            return False
        case n.Capture():
            return _may_be_empty(pattern.item)
        case n.Repeat():
            return not pattern.least or _may_be_empty(pattern.item)
        case n.Series():
            return all(map(_may_be_empty, pattern.items))
        case n.Choice():
            return any(map(_may_be_empty, pattern.branches))
    return True


def shared_names(series: n.Series) -> set[str]:
    """The names that more than one item of a series captures."""
    counts = Counter(name for item in series.items for name in set(capture_names(item)))
    return {name for name, count in counts.items() if count > 1}


def repeated_names(pattern: n.Form) -> set[str]:
    """The names that one match can capture several times."""
    names: set[str] = set()
    for form in descend(pattern):
        if isinstance(form, n.Repeat) and form.most != 1:
            names.update(capture_names(form.item))
        elif isinstance(form, n.Series):
            names |= shared_names(form)
    return names
