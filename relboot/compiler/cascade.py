"""The order in which rules run: each rule that yields entities before the rules that use them."""

from collections import defaultdict
from graphlib import TopologicalSorter

from relboot.compiler import normal as n
from relboot.compiler.needs import entity_types_used


def entity_stages(rules: tuple[n.Rule, ...]) -> list[list[int]]:
    """The numbers of the entity rules, stage by stage. The rules of one stage see the same entities and compete."""
    uses = {number: entity_types_used(rule) for number, rule in enumerate(rules) if rule.yields == "entity"}
    # The graph's nodes are rules and, so that its size stays linear, the types themselves.
    after: dict[int | str, list[int | str]] = defaultdict(list)
    extenders = [number for number in uses if rules[number].target in uses[number]]
    for number in [*(number for number in uses if rules[number].target not in uses[number]), *extenders]:
        target = rules[number].target
        after[number] = [*(uses[number] - {target})]
        if target in uses[number]:
            after[number] += after[target]
            after[target] = []
        after[target].append(number)

    finished: dict[int | str, int] = {}
    stages: dict[int, list[int]] = defaultdict(list)
    for node in TopologicalSorter(after).static_order():
        finished[node] = max((finished[earlier] for earlier in after.get(node, ())), default=0)
        if isinstance(node, int):
            finished[node] += 1
            stages[finished[node]].append(node)
    return [sorted(stages[depth]) for depth in sorted(stages)]
