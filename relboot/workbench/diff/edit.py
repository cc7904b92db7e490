"""Which rules differ between two versions, whatever their files and they themselves are called."""

from collections.abc import Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec.structs import replace

from relboot.compiler import normal as n
from relboot.compiler.cascade import entity_stages


class Own(NamedTuple):
    """What one version has, and the other lacks or has in another order that matters."""

    rules: tuple[n.Rule, ...]
    fallbacks: tuple[n.Fallback, ...]

    @property
    def names(self) -> list[str]:
        return [*(rule.name for rule in self.rules), *(fallback.name for fallback in self.fallbacks)]


class _Meanings:
    """Parts with equal meanings act alike."""

    def __init__(self, rule_set: n.RuleSet) -> None:
        relations = {relation.name: relation for relation in rule_set.relations}
        stages = {rule: depth for depth, stage in enumerate(entity_stages(rule_set.rules)) for rule in stage}
        self._rule_set = rule_set
        self.rules: list[Hashable] = [
            (replace(rule, name=""), stages[number] if number in stages else relations[rule.target])
            for number, rule in enumerate(rule_set.rules)
        ]
        self.fallbacks = [(replace(each, name=""), relations[each.relation]) for each in rule_set.fallbacks]
        # The earlier rule wins a tie of entities and a clash of fields.
        self.ranked = [number for number, rule in enumerate(rule_set.rules) if rule.actions or number in stages]

    def own(self, other: "_Meanings", in_order: set[int]) -> Own:
        """`in_order` are the ranked rules that the other version has in the same order."""
        shared, moved = set(other.rules), set(self.ranked) - in_order
        rules = (rule for at, rule in enumerate(self._rule_set.rules) if at in moved or self.rules[at] not in shared)
        fallbacks = zip(self._rule_set.fallbacks, self.fallbacks, strict=True)
        return Own(tuple(rules), tuple(fallback for fallback, meaning in fallbacks if meaning not in other.fallbacks))


def edited(old: n.RuleSet, new: n.RuleSet) -> tuple[Own, Own]:
    before, after = _Meanings(old), _Meanings(new)
    was, now = ([side.rules[number] for number in side.ranked] for side in (before, after))
    blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
    return (
        before.own(after, {number for first, _, size in blocks for number in before.ranked[first : first + size]}),
        after.own(before, {number for _, first, size in blocks for number in after.ranked[first : first + size]}),
    )
