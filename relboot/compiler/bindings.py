"""What a normal pattern captures: which names, which of them in every match, and what they can be offered."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from relboot.compiler import normal as n
from relboot.compiler.forests import all_nodes
from relboot.compiler.walk import capture_names, descend


class _Certainty(NamedTuple):
    """`names` are bound by every match that takes a unit; None if no match takes one."""

    can_be_empty: bool
    names: frozenset[str] | None


def always_bound(pattern: n.Pattern | n.Trees) -> frozenset[str] | None:
    """The names that every match binds, an empty match aside. None if there is no other."""
    if isinstance(pattern, n.Trees):
        return _common([_bound_in_tree(root) for root in pattern.roots])
    return _certainty(pattern).names


def captured_twice(pattern: n.Pattern | n.Trees) -> set[str]:
    """The most names that one match can capture in two places each. The turns of a repeat are one place."""
    match pattern:
        case n.Trees(roots):
            counts = (Counter(name for node in all_nodes([root]) for name in node.captures) for root in roots)
            return max(map(_repeated, counts), key=len, default=set())
        case n.Series(items):
            across = _repeated(Counter(name for item in items for name in set(capture_names(item))))
            return across.union(*map(captured_twice, items))
        case n.Choice(branches):
            return max(map(captured_twice, branches), key=len, default=set())
        case n.Repeat(item) | n.Capture(_, item):
            return captured_twice(item)
    return set()


def offered_types(pattern: n.Pattern | n.Trees) -> dict[str, set[str] | None]:
    """For each capture, the only entity types that it can take; None where it can take anything else."""
    offered: dict[str, set[str] | None] = {}
    for name, item in _captures(pattern):
        before, types = offered.get(name, set()), _entity_types(item)
        offered[name] = None if before is None or types is None else before | types
    return offered


def _captures(pattern: n.Pattern | n.Trees) -> Iterator[tuple[str, n.Pattern | n.Test]]:
    for part in descend(pattern):
        if isinstance(part, n.Capture):
            yield part.name, part.item
        elif isinstance(part, n.Node):
            yield from ((name, part.test) for name in part.captures)


def _entity_types(part: n.Pattern | n.Test) -> set[str] | None:
    match part:
        case n.IsEntity(label):
            return {label}
        case n.Unit(inner) | n.Capture(_, inner) | n.Repeat(inner):
            return _entity_types(inner)
        case n.AllOf(tests):
            return next(filter(None, map(_entity_types, tests)), None)
        case n.AnyOf(options) | n.Choice(options):
            each = [_entity_types(option) for option in options]
            return None if None in each else set().union(*filter(None, each))
    return None


def _certainty(pattern: n.Pattern) -> _Certainty:
    match pattern:
        case n.Unit():
            return _Certainty(False, frozenset())
        case n.Capture(name, item):
            can_be_empty, names = _certainty(item)
            return _Certainty(can_be_empty, None if names is None else names | {name})
        case n.Repeat(item, least):
            can_be_empty, names = _certainty(item)
            return _Certainty(can_be_empty or least == 0, names)
        case n.Choice(branches):
            parts = [_certainty(branch) for branch in branches]
            return _Certainty(any(part.can_be_empty for part in parts), _common([part.names for part in parts]))
        case n.Series(items):
            parts = [_certainty(item) for item in items]
            if solid := [part.names or frozenset() for part in parts if not part.can_be_empty]:
                return _Certainty(False, frozenset().union(*solid))
            return _Certainty(True, _common([part.names for part in parts]))
    return _Certainty(True, None)


def _bound_in_tree(node: n.Node) -> frozenset[str]:
    required = [_bound_in_tree(branch.node) for branch in node.branches if branch.mode == "required"]
    return frozenset(node.captures).union(*required)


def _common(sets: list[frozenset[str] | None]) -> frozenset[str] | None:
    known = [each for each in sets if each is not None]
    return frozenset.intersection(*known) if known else None


def _repeated(counts: Counter[str]) -> set[str]:
    return {name for name, count in counts.items() if count > 1}
