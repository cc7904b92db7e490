"""From rules to a query of the index. It may find too many sentences, never too few."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from relboot.compiler.needs import Need, argument_needs, needs
from relboot.compiler.normal import Rule, RuleSet
from relboot.corpus.keys import Query, any_term, every, of_type, some


def query_for(rule_set: RuleSet, *, fallback: bool = True, also: Iterable[Sequence[Need]] = ()) -> Query:
    """Vetoes only take results away, and an entity rule matters only where a relation needs its type."""
    makers: dict[str, list[Rule]] = defaultdict(list)
    for rule in rule_set.rules:
        if rule.yields == "entity":
            makers[rule.target].append(rule)

    @cache
    def stored(need: Need) -> Query:
        return some([*([any_term(need.terms)] if need.terms else []), *map(of_type, need.entity_types)])

    @cache
    def made(entity_type: str) -> Query:
        """What the makers need of other makers is left out, which keeps the query shallow."""
        return some(
            every(stored(need) for need in needs(rule) if need.entity_types.isdisjoint(makers))
            for rule in makers[entity_type]
        )

    def met(need: Need) -> Query:
        return some([stored(need), *(made(label) for label in need.entity_types if label in makers)])

    arguments = {relation.name: argument_needs(relation) for relation in rule_set.relations}
    ways = [needs(rule) + arguments[rule.target] for rule in rule_set.rules if rule.yields == "relation"]
    ways += [arguments[scorer.relation] for scorer in rule_set.fallbacks if fallback]
    return some(every(map(met, way)) for way in (*ways, *also))
