"""The attempts of a tree rule. Its optional roles are left out, since they never keep it silent."""

from collections.abc import Iterator, Mapping
from functools import partial

from relboot.compiler import normal as n
from relboot.workbench.explain.attempts import HERE, LIGHT, PARENT, Attempt, easings, weight
from relboot.workbench.explain.probes import EVEN_IF_DENIED

# A node's place: the numbers of the branches that lead to it from the root.
_Place = tuple[int, ...]
_Tree = Mapping[_Place, n.Branch]


def tree_attempts(pattern: n.Trees, entity_types: frozenset[str]) -> Iterator[Attempt]:
    for root in pattern.roots:
        whole = dict(_places(n.Branch((), root), ()))
        grown: dict[_Place, n.Branch] = {}
        for place, branch in whole.items():
            grown[place] = branch
            yield from _at(place, whole, whole, entity_types)
            if len(grown) < len(whole):
                yield from _at(place, dict(grown), whole, entity_types)


def _places(branch: n.Branch, place: _Place) -> Iterator[tuple[_Place, n.Branch]]:
    """Parents first. An absent branch is one piece."""
    yield place, branch
    for number, below in enumerate(branch.node.branches if branch.mode == "required" else ()):
        if below.mode != "optional":
            yield from _places(below, (*place, number))


def _weight(tree: _Tree) -> float:
    return sum(LIGHT + (weight(branch.node.test) if branch.mode == "required" else 0) for branch in tree.values())


def _at(place: _Place, tree: _Tree, whole: _Tree, entity_types: frozenset[str]) -> Iterator[Attempt]:
    """`tree` is the part of `whole` that is tried."""
    branch, total, is_whole = tree[place], _weight(whole), tree is whole
    attempt = partial(Attempt, whole=is_whole, branch=branch if place else None, root=whole[()].node)
    unless = None if is_whole else _pattern(tree, place, branch.node.test)
    if branch.mode == "absent":
        present = n.Branch(branch.path, n.Node(branch.node.test, (HERE,), branch.node.branches))
        passed = (_weight(tree) - LIGHT) / total
        yield attempt("unwanted", _pattern({**tree, place: present}, place, None), branch, passed, unless=unless)
        return
    for trouble, test, failed, cost in easings(branch.node.test, n.Level.POST_DP, entity_types):
        if (passed := _weight(tree) - cost) > LIGHT:
            eased = _pattern(tree, place, test)
            yield attempt(trouble, eased, branch.node.test, passed / total, unless=unless, failed=failed)
    if place:
        without = {at: each for at, each in tree.items() if at[: len(place)] != place}
        with_any = _pattern({**without, place: branch}, place, EVEN_IF_DENIED)
        yield attempt("role", _pattern(without, place, None), branch, _weight(without) / total, unless=with_any)


def _pattern(tree: _Tree, focus: _Place, test: n.Test | None) -> n.Trees:
    """The node at `focus` gets this test, or without one stays as it is. It and its parent are captured."""

    def build(place: _Place) -> n.Node:
        node = tree[place].node
        if tree[place].mode == "absent" or (place == focus and test is None):
            return node
        below = ((*place, number) for number in range(len(node.branches)))
        branches = tuple(n.Branch(tree[at].path, build(at), tree[at].mode) for at in below if at in tree)
        if place == focus and test is not None:
            return n.Node(test, (HERE,), branches)
        return n.Node(node.test, (PARENT,) if place == focus[:-1] else (), branches)

    return n.Trees((build(()),))
