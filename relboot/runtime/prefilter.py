"""Decides whether a sentence is worth annotating: first from its raw text, then again from its entities."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from relboot.compiler import normal as n
from relboot.compiler.cascade import entity_stages
from relboot.compiler.needs import Need, result_needs
from relboot.runtime.engine import Engine
from relboot.runtime.triggers import SurfaceForms, Triggers
from relboot.support.numbering import Numbering

_REMEMBERED_VERDICTS = 1 << 12


class _Demand(NamedTuple):
    yields: str
    target: str
    needs: list[tuple[int, frozenset[str]]]  # a set of terms by its number, or one of some entity types


class Prefilter:
    def __init__(self, engine: Engine, surface_forms: SurfaceForms) -> None:
        rule_set = engine.program.rule_set
        relations = {relation.name: relation for relation in rule_set.relations}
        term_sets = Numbering[frozenset[str]]()

        def numbered(wanted: tuple[Need, ...]) -> list[tuple[int, frozenset[str]]]:
            return [(term_sets[need.terms], need.entity_types) for need in wanted]

        def demand(rule: n.Rule) -> _Demand:
            relation = None if rule.yields == "entity" else relations[rule.target]
            wanted = result_needs(rule, relation)
            return _Demand(rule.yields, rule.target, numbered(wanted))

        # In this order, each comes after all that decide whether it matters.
        rules = [rule_set.rules[number] for stage in entity_stages(rule_set.rules) for number in stage]
        self._demands = [demand(rule) for rule in [*rules, *(r for r in rule_set.rules if r.yields == "relation")]]
        self._demands += [_Demand("relation", b.relation, numbered(b.needs)) for b in engine.stages]

        self._triggers = Triggers(list(term_sets), surface_forms)
        self._by_trigger: dict[int | None, list[int]] = defaultdict(list)
        for number, each in enumerate(self._demands):
            sought = (terms for terms, types in each.needs if not types and terms not in self._triggers.always)
            self._by_trigger[next(sought, None)].append(number)
        self.triggers_in = self._triggers.found_in
        self.passes = lru_cache(_REMEMBERED_VERDICTS)(self._passes)

    def _passes(self, triggers: frozenset[int], entity_types: frozenset[str] | None) -> bool:
        """Whether any rule can yield a result. `entity_types` is None while they are not known."""
        present = set(entity_types or ())
        for number in sorted(number for key in (None, *triggers) for number in self._by_trigger.get(key, ())):
            demand = self._demands[number]
            is_alive = all(
                terms in triggers
                or terms in self._triggers.always
                or (bool(types) if entity_types is None else not present.isdisjoint(types))
                for terms, types in demand.needs
            )
            if is_alive and demand.yields == "relation":
                return True
            if is_alive:
                present.add(demand.target)
        return False
