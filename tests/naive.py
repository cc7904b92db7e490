"""The meaning of rules, by brute force. It shares no code with the compiler or the engine.

A pattern is a nested tuple, which `source` prints as a rule. A sentence is a `Plain`.
"""

import re
from itertools import combinations, product
from typing import NamedTuple

from relboot.text import batch as bits


class Plain(NamedTuple):
    words: list
    lemmas: list
    pos: list
    heads: list
    deps: list
    entities: list  # (start, end, type)
    groups: list  # (start, end, head, traits)
    links: list  # (head, role, dependent)
    negators: set


def plain(batch, number):
    first, last = batch.bounds[number : number + 2]
    column = {name: values[first:last].tolist() for name, values in batch.tokens._asdict().items()}
    entities, groups = [], []
    names = {"NG": bits.NOUN_GROUP, "VG": bits.VERB_GROUP, "P": bits.PREPOSITION}
    names |= {"active": bits.ACTIVE, "passive": bits.PASSIVE, "negated": bits.NEGATED}
    for at, (label, flags) in enumerate(zip(column["entity"], column["flags"], strict=True)):
        if flags & bits.ENTITY_START:
            entities.append([at, at + 1, batch.labels[label]])
        elif label:
            entities[-1][1] += 1
        if flags & bits.GROUP_START:
            groups.append([at, at, None, None])
        if flags & (bits.NOUN_GROUP | bits.VERB_GROUP | bits.PREPOSITION):
            groups[-1][1] += 1
        if flags & bits.GROUP_HEAD:
            groups[-1][2:] = at, {name for name, bit in names.items() if flags & bit}
    rows = slice(*batch.links.bounds[number : number + 2])
    links = zip(*(values[rows].tolist() for values in batch.links[1:]), strict=True)
    return Plain(
        *([batch.words[word] for word in column[name]] for name in ("word", "lemma")),
        [batch.labels[label] for label in column["pos"]],
        [at + offset for at, offset in enumerate(column["head"])],
        [batch.labels[label] for label in column["dep"]],
        [tuple(entity) for entity in entities],
        [tuple(group) for group in groups],
        [(head, bits.Role(role).name, dependent) for head, role, dependent in links],
        {at for at, flags in enumerate(column["flags"]) if flags & bits.NEGATOR},
    )


def source(pattern):
    match pattern:
        case ("word", text):
            return f'"{text}"'
        case ("type", label):
            return f"@{label}"
        case ("regex", regex):
            return f"/{regex}/"
        case ("attribute", name, value):
            return f'{name}="{value}"'
        case ("trait", name):
            return f"#{name}" if name.isupper() else name
        case ("not", test):
            return f"!{source(test)}"
        case ("unit", []):
            return "_"
        case ("unit", clauses):
            return f"[{', '.join(' | '.join(map(source, clause)) for clause in clauses)}]"
        case ("series" | "choice" as kind, parts):
            return f"{{ {(' ' if kind == 'series' else ' | ').join(map(source, parts))} }}"
        case ("repeat", item, least, most):
            return f"{{ {source(item)} }}{{{least},{'' if most is None else most}}}"
        case ("capture", name, item):
            return f"{{ {source(item)} }}:{name}"
        case ("anchor", mark):
            return mark
        case ("look", side, negated, item):
            return f"{'!' * negated}{side} {{ {source(item)} }}"
        case ("node", unit, name, branches):
            roles = ", ".join(
                f"{'!' * (mode == 'absent')}{' > '.join(''.join(step) for step in path)}"
                f"{'?' * (mode == 'optional')}: {source(node)}"
                for mode, path, node in branches
            )
            return source(unit) + (f":{name}" if name else "") + (f" {{ {roles} }}" if roles else "")


class Unit(NamedTuple):
    start: int
    end: int
    head: tuple  # its span
    label: str
    traits: frozenset


class Reading:
    """One rule at one level in one sentence. `types` has each argument's entity type, or None."""

    def __init__(self, sentence, level, types):
        self.sentence, self.level, self.types = sentence, level, types
        entities = {start: (end, label) for start, end, label in sentence.entities if level != "pre-NE"}
        self.units, at = [], 0
        while at < len(sentence.words):
            end, label = entities.get(at, (at + 1, ""))
            self.units.append(Unit(at, end, (at, end), label, frozenset()))
            at = end
        self.groups = self._groups() if level in ("post-SP", "post-DP") else self.units

    def _groups(self):
        def inside(unit, group):
            return unit.start < group[1] and group[0] < unit.end and (not unit.label or "NG" in group[3])

        runs = []
        for unit in self.units:
            if runs and any(inside(unit, group) and inside(runs[-1][-1], group) for group in self.sentence.groups):
                runs[-1].append(unit)
            else:
                runs.append([unit])
        groups = []
        for run in runs:
            heads = [(unit, g[3]) for unit in run for g in self.sentence.groups if unit.start <= g[2] < unit.end]
            for head, traits, members in [(*heads[-1], run)] if heads else [(unit, (), [unit]) for unit in run]:
                traits = frozenset({"NG"} if head.label else traits)
                groups.append(Unit(members[0].start, members[-1].end, head.head, head.label, traits))
        return groups

    def members(self, group):
        return [unit for unit in self.units if group.start <= unit.start < group.end]

    def spells(self, words, units):
        tokens = [at for unit in units for at in range(unit.start, unit.end)]
        forms = [(self.sentence.words[at].lower(), self.sentence.lemmas[at].lower()) for at in tokens]
        return len(words) == len(forms) and all(word in both for word, both in zip(words, forms, strict=True))

    def says_denial(self, units):
        return any(at in self.sentence.negators for unit in units for at in range(unit.start, unit.end))

    def holds(self, test, unit, phrases):
        match test:
            case ("word", text):
                return bool(phrases(text))
            case ("type", label):
                return unit.label == label
            case ("regex", regex):
                return bool(re.fullmatch(regex, " ".join(self.sentence.words[slice(*unit.head)])))
            case ("attribute", "pos", value):
                return self.sentence.pos[unit.head[1] - 1] == value
            case ("attribute", name, value):
                text = " ".join((self.sentence.lemmas if name == "lemma" else self.sentence.words)[slice(*unit.head)])
                return (text.lower() if name == "lower" else text) == value
            case ("trait", name):
                return name in unit.traits
            case ("not", inner):
                return not self.holds(inner, unit, phrases)

    def ways(self, clauses, unit, phrases, itself):
        """The steps by which a unit passes. The first literal that a test names decides how far a step goes."""
        leader = next((clause for clause in clauses if any(test[0] == "word" for test in clause)), None)
        sees_denial = any(("trait", "negated") in clause for clause in clauses)
        if all(any(self.holds(test, unit, phrases) for test in clause) for clause in clauses if clause is not leader):
            for test in leader or [None]:
                if test and test[0] == "word":
                    steps = phrases(test[1])
                else:
                    steps = [itself] if not test or self.holds(test, unit, phrases) else []
                yield from ((end, words, test) for end, words, denied in steps if sees_denial or not denied)

    def take(self, name, span):
        """What an argument gets of a span, or None if its type forbids it."""
        wanted = self.types.get(name)
        return span if not wanted or (*span, wanted) in self.sentence.entities else None


def names_group(clauses):
    return any(test[0] == "trait" and test[1].isupper() for clause in clauses for test in clause)


class Sequences(Reading):
    def matches(self, pattern):
        """Each is (start, end, binding), under every choice of the noun groups to open."""
        openable = [group for group in self.groups if "NG" in group.traits and len(self.members(group)) > 1]
        found = set()
        for count in range(len(openable) + 1 if self.level == "post-SP" else 1):
            for opened in combinations(openable, count):
                row = self.row(opened)
                for start in row:
                    for end, _, binding, paid in self.walk(pattern, start, row, False):
                        if all(any(group.start <= at < group.head[0] for at in paid) for group in opened):
                            found.add((start, end, binding))
        return found

    def row(self, opened):
        return {u.start: u for g in self.groups for u in (self.members(g) if g in opened else [g])}

    def phrases(self, words, at, row):
        """Each is (end, the units that spell the words, whether a denied verb is among them)."""
        if not words:
            yield at, [], False
        elif at in row:
            members = self.members(row[at])
            for chosen in (each for size in range(len(members)) for each in combinations(members, size + 1)):
                length = sum(unit.end - unit.start for unit in chosen)
                if row[at].head in [unit.head for unit in chosen] and self.spells(words[:length], chosen):
                    for end, rest, denied in self.phrases(words[length:], row[at].end, row):
                        yield end, [*chosen, *rest], denied or {"VG", "negated"} <= row[at].traits

    def steps(self, clauses, at, row, in_argument):
        def phrases(text):
            return [
                (end, (units[0].start, units[-1].end), denied and not self.says_denial(units))
                for end, units, denied in self.phrases(text.split(), at, row)
            ]

        if unit := row.get(at):
            itself = unit.end, unit.head, {"VG", "negated"} <= unit.traits
            for end, words, by in self.ways(clauses, unit, phrases, itself):
                asked = [test for clause in clauses if by not in clause for test in clause] + [by or ("any",)]
                pays = in_argument and any(test[0] == "type" for test in asked)
                taken = ((at, end) if names_group(clauses) else words, words)
                yield end, (taken,), frozenset(), frozenset([at] * pays)

    def walk(self, pattern, at, row, in_argument):
        """Each is (end, the first and last thing taken, binding, where an entity test took an argument)."""
        nothing = {(at, (), frozenset(), frozenset())}
        match pattern:
            case ("unit", clauses):
                return set(self.steps(clauses, at, row, in_argument))
            case ("series", parts):
                for part in parts:
                    nothing = self.then(nothing, part, row, in_argument, may_skip=False)
                return nothing
            case ("choice", parts):
                return {path for part in parts for path in self.walk(part, at, row, in_argument)}
            case ("repeat", item, least, most):
                paths, found, turns = nothing, set(), 0
                while paths and (most is None or turns <= most):
                    if turns >= least:
                        paths = paths - found
                        found |= paths
                    paths, turns = self.then(paths, item, row, in_argument, may_skip=most != 1), turns + 1
                return found
            case ("capture", name, item):
                paths = set()
                for end, taken, binding, paid in self.walk(item, at, row, in_argument or name in self.types):
                    which = 1 if self.types.get(name) else 0
                    bound = {(name, (taken[0][which][0], taken[-1][which][1]))} if taken else set()
                    paths.add((end, taken, binding | bound, paid))
                return paths
            case ("anchor", mark):
                return nothing if at == (0 if mark == "^" else len(self.sentence.words)) else set()
            case ("look", side, negated, item):
                around = self.row([group for group in self.groups if group.start < at < group.end])
                starts = [at] if side == "ahead" else [*around, at]
                ends = [path[0] for start in starts for path in self.walk(item, start, around, False)]
                return nothing if bool(ends if side == "ahead" else at in ends) != negated else set()

    def then(self, paths, item, row, in_argument, may_skip):
        joined = set()
        for at, taken, binding, paid in paths:
            for end, more, added, also_paid in self.walk(item, at, row, in_argument):
                both = taken + more
                for kept in {added, frozenset()} if may_skip else {added}:
                    if dict(binding).keys().isdisjoint(dict(kept)):
                        joined.add((end, both[:1] + both[1:][-1:], binding | kept, paid | also_paid))
        return joined


class Trees(Reading):
    def matches(self, pattern):
        return {(unit.start, unit.end, binding) for unit in self.units for binding, _ in self.embed(pattern, unit)}

    def unit_of(self, token):
        return next(unit for unit in self.units if unit.start <= token < unit.end)

    def traits(self, unit):
        return next((group.traits for group in self.groups if group.head == unit.head), frozenset())

    def phrases(self, text, unit):
        for size in range(1, len(text.split()) + 1):
            for chosen in combinations(self.units, size):
                if unit in chosen and self.spells(text.split(), chosen):
                    above = {u: {self.unit_of(self.sentence.heads[at]) for at in range(u.start, u.end)} for u in chosen}
                    if [u for u in chosen if not (above[u] - {u}) & set(chosen)] == [unit]:
                        denied = any("negated" in self.traits(u) for u in chosen) and not self.says_denial(chosen)
                        yield unit.end, (chosen[0].start, chosen[-1].end), denied

    def reach(self, path, unit):
        sentence, reached = self.sentence, {unit}
        links = [*sentence.links, *zip(sentence.heads, sentence.deps, range(len(sentence.words)), strict=True)]
        for inverse, labels, repeat in path:
            pairs = {(self.unit_of(a), self.unit_of(b)) for a, label, b in links if label in labels.split("|")}
            pairs = {(b, a) if inverse else (a, b) for a, b in pairs if a != b}
            front, reached = reached, set(reached if repeat == "*" else ())
            for _ in range(len(self.units) if repeat else 1):
                front = {b for a, b in pairs if a in front}
                reached |= front
        return reached

    def embed(self, node, unit):
        """Each is (binding, the units used)."""
        _, (_, clauses), name, branches = node
        seen = unit._replace(traits=self.traits(unit))
        itself = unit.end, unit.head, "negated" in seen.traits
        spans = [words for _, words, _ in self.ways(clauses, seen, lambda text: [*self.phrases(text, unit)], itself)]
        if not spans or (self.types.get(name) and unit.label != self.types[name]):
            return
        start, end = max(spans, key=lambda span: span[1] - span[0])
        if names_group(clauses) and not self.types.get(name):
            group = next((group for group in self.groups if group.head == unit.head), unit)
            start, end = min(start, group.start), max(end, group.end)
        options = [[(frozenset([(name, (start, end))] if name else []), [unit])]]
        for mode, path, child in branches:
            found = [each for other in self.reach(path, unit) for each in self.embed(child, other)]
            if mode != "absent":
                options.append(found + [(frozenset(), [])] * (mode == "optional"))
            elif any(unit not in used for _, used in found):
                return
        for choice in product(*options):
            used = [each for _, units in choice for each in units]
            if len(set(used)) == len(used):
                yield frozenset().union(*(binding for binding, _ in choice)), used


def captures(pattern):
    if isinstance(pattern, tuple) and pattern[:1] == ("capture",):
        yield pattern[1]
    if isinstance(pattern, tuple | list):
        for part in pattern:
            yield from captures(part)


def bindings(sentence, level, pattern, types, required, longest=False):
    """Of one rule, before covering. Under `longest` no capture may be under a repeat."""
    reading = (Trees if level == "post-DP" else Sequences)(sentence, level, types)
    found = [(start, end, dict(binding)) for start, end, binding in reading.matches(pattern)]
    found = [m for m in found if required <= m[2].keys() and all(reading.take(*item) for item in m[2].items())]
    if longest:
        order, kept, free_from = list(dict.fromkeys(captures(pattern))), [], 0

        def rank(match):
            spans = [match[2].get(name, (-1, -1)) for name in order]
            return match[0], -match[1], [(start - end, start) for start, end in spans]

        for match in sorted(found, key=rank):
            if match[0] >= free_from:
                kept.append(match)
                free_from = max(match[1], match[0] + 1)
        found = kept
    arguments = ({name: span for name, span in binding.items() if name in types} for _, _, binding in found)
    return {frozenset(binding.items()) for binding in arguments if binding}


def uncovered(found):
    def covers(outer, inner):
        return all(name in outer and outer[name][0] <= start and end <= outer[name][1] for name, (start, end) in inner)

    return {
        binding for binding in found if not any(other != binding and covers(dict(other), binding) for other in found)
    }
