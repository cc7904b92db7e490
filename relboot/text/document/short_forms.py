"""Gives a name its fullest form and its one type, from the earlier mentions that may name the same thing."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from relboot.english.lexicon import is_common_word, is_region
from relboot.english.names import normal_name, same_name
from relboot.english.word_lists import word_list
from relboot.text.batch import UNTYPED
from relboot.text.document.annotated import POSSESSORS, SUBJECTS
from relboot.text.document.mentions import Evidence, Mention, Referent, Strength

_SMALL_WORDS = word_list("grammar/function_words")
_GENERIC = frozenset(word.lower() for word in word_list("organisations/last_words"))
_SETTLING_VOTES = 3  # So many mentions that the model gives one type, and none another, settle it.


def name_referent(name: Mention, earlier: Sequence[Mention], topic: Callable[[], Mention | None]) -> Referent:
    """`earlier` is in the order of the text."""
    rivals = [other for other in earlier if _may_be_alike(name, other)] if earlier else []
    same = [other for other in rivals if other.core == name.core and _tails_agree(name, other)]
    longer = [other for other in rivals if other.core != name.core and _shortens(name, other)]
    if not same and not longer:
        evidence = name.evidence
        settled = evidence.strength > Strength.MODEL
        return Referent(name.text, evidence.type, settled, name.core, name.pronoun, name.kinds, evidence.why)
    same = _of_one_thing(same)
    chosen = _chosen(name, same, longer, earlier, topic) if longer else []
    mentions = [name, *chosen, *same]
    evidence = _type(mentions)
    if evidence.strength is Strength.MODEL and not chosen and len({other.type for other in longer}) == 1:
        evidence = _type([*mentions, *longer])  # "Lee" is a person, whichever Lee it is.
    alike = [other for other in mentions if other.type == evidence.type or other.evidence.strength <= Strength.LISTED]
    fullest = max(alike or [name], key=_fullness)
    pronoun = next((other.pronoun for other in alike if other.pronoun), "")
    kinds = frozenset[str]().union(*(other.kinds for other in alike))
    settled = evidence.strength > Strength.MODEL
    return Referent(fullest.text, evidence.type, settled, fullest.core, pronoun, kinds, evidence.why)


def may_be_short(name: Mention) -> bool:
    """False where earlier mentions have nothing to add: "Acme Corp", "Swiss", "in Peru"."""
    if not name.core or name.in_headline or name.evidence.strength is Strength.MODEL:
        return bool(name.core)
    if name.type == "LOC":
        return not name.tail and (name.dep in SUBJECTS | POSSESSORS or not is_region(name.text))
    return name.type != "NORP" and not (name.type == "ORG" and name.tail and len(name.core) > 1)


def is_acronym(name: Mention) -> bool:
    return len(name.core) == 1 and 1 < len(name.core[0]) <= 8 and name.sentence.words[name.start].isupper()


def _fullness(name: Mention) -> tuple[bool, int, bool, bool]:
    return not name.in_headline, len(name.core), bool(name.tail), not name.text.isupper()


def _may_be_alike(name: Mention, other: Mention) -> bool:
    if name.pronoun and other.pronoun and name.pronoun != other.pronoun:
        return False
    if name.type == other.type:
        return True
    return name.evidence.strength < Strength.DESCRIBED or (
        other.evidence.strength is Strength.MODEL and name.evidence.strength < Strength.GIVEN
    )


def _tails_agree(name: Mention, other: Mention) -> bool:
    """Not Acme Inc and Acme GmbH, Portland in two states, or a father and his "Jr."."""
    if name.tail == other.tail or not name.tail:
        return True
    if not other.tail:
        return name.type != "PER"
    return same_name(normal_name(name.text, name.type), normal_name(other.text, name.type))


def _of_one_thing(same: list[Mention]) -> list[Mention]:
    """Of mentions with the same words, those that agree with the first whose type is sure, and with each other."""
    if sure := next((other for other in same if other.evidence.strength >= Strength.LISTED), None):
        same = [other for other in same if other.type == sure.type or other.evidence.strength < Strength.LISTED]
    tailed = [other for other in same if other.tail]
    return same if all(_tails_agree(tailed[0], other) for other in tailed) else [o for o in same if not o.tail]


def _shortens(name: Mention, other: Mention) -> bool:
    short, long = name.core, other.core
    if is_acronym(name) and (short[0] == other.acronym or (len(long) > 1 and short[0] in _initials(other))):
        return other.type != "PER" or short[0] == other.acronym
    if len(short) >= len(long) or (other.in_headline and not name.in_headline) or _in_one_clause(name, other):
        return False
    if other.type == "PER":
        return _shortens_person(name, other)
    if other.type == "LOC" or other.type == "NORP" or (name.tail and name.tail != other.tail):
        return False
    if name.type in ("LOC", "NORP") and name.evidence.strength:
        return False  # "Japan" is not "Japan Airlines".
    if long[: len(short)] == short:
        return long[len(short)] not in _SMALL_WORDS or len(short) > 1 or not is_common_word(short[0])
    # "Disney" is "Walt Disney Co", but "Chicago" is not "University of Chicago".
    is_end = long[-len(short) :] == short and _SMALL_WORDS.isdisjoint(long)
    return is_end and bool(other.tail) and not name.tail and not all(map(is_common_word, short))


def _shortens_person(name: Mention, other: Mention) -> bool:
    short, long = name.core, other.core
    if name.tail and name.tail != other.tail:
        return False
    if name.type == "LOC" and name.evidence.strength and name.dep not in SUBJECTS | POSSESSORS:
        return False
    if short[-1] != long[-1]:
        return short == long[:1] and name.type != "LOC"
    remaining = iter(long[:-1])
    return all(
        any((full.startswith(word) and len(word) != 2) or full == word for full in remaining) for word in short[:-1]
    )


def _initials(name: Mention) -> tuple[str, ...]:
    every = "".join(word[0] for word in name.core)
    main = "".join(word[0] for word in name.core if word not in _SMALL_WORDS)
    return every, main, *([main + name.tail[0][0]] if name.tail else [])


def _in_one_clause(name: Mention, other: Mention) -> bool:
    """In "Acme Tool Corp was bought by Acme" the two are different firms."""
    sentence = name.sentence
    if sentence is not other.sentence or name.dep in POSSESSORS or not name.dep:
        return False
    return sentence.clause(name.head) == sentence.clause(other.head)


def _chosen(
    name: Mention,
    same: list[Mention],
    longer: list[Mention],
    earlier: Sequence[Mention],
    topic: Callable[[], Mention | None],
) -> list[Mention]:
    """The longer mentions of the one thing that the name shortens, or none if that is in doubt."""
    if same and not is_acronym(name):
        is_whole = any(other.tail for other in same)
        first = next((other for other in same if not other.in_headline), None)
        came_first = first is not None and earlier.index(first) < earlier.index(longer[0])
        if is_whole or came_first:  # Then "Acme Europe" is another firm than "Acme", though "Acme Group" is not.
            longer = [
                other for other in longer if other.type == "PER" or _GENERIC.issuperset(other.core[len(name.core) :])
            ]
        if is_whole and (name.type != "PER" or not any(other.type == "PER" for other in longer)):
            return []
    things: list[list[Mention]] = []
    for other in sorted(longer, key=lambda other: -len(other.core)):
        homes = [thing for thing in things if _is_form_of(other, thing[0])]
        if homes:
            homes[0].append(other)
        else:
            things.append([other])
    if len(things) > 1:
        things = [thing for thing in things if thing[0].type == name.type] or things
    if len(things) > 1:
        main = topic()
        stands_out = main and not any(other.sentence is main.sentence and other.core != main.core for other in longer)
        things = [thing for thing in things if stands_out and main in thing]
    if things and things[0][0].type == "PER":
        same[:] = [other for other in same if other.type == "PER" or other.evidence.strength < Strength.DESCRIBED]
    return things[0] if things else []


def _is_form_of(name: Mention, other: Mention) -> bool:
    if name.core == other.core:
        return name.tail == other.tail or (name.type != "PER" and _tails_agree(name, other))
    return name.type == other.type and _shortens(name, other)


def _type(mentions: Sequence[Mention]) -> Evidence:
    """The strongest evidence, or else the majority. The first mention is the one in question."""
    best = max(mentions, key=lambda other: other.evidence.strength)
    if best.evidence.strength:
        return replace(best.evidence, why=f"earlier, {best.evidence.why}") if best is not mentions[0] else best.evidence
    votes = Counter(other.type for other in [*mentions[1:], mentions[0]] if other.type != UNTYPED)
    if not votes:
        return mentions[0].evidence
    [(winner, count)] = votes.most_common(1)
    strength = Strength.HINT if count >= _SETTLING_VOTES and len(votes) == 1 else Strength.MODEL
    return Evidence(winner, strength, f"the model says so of {count} of {len(mentions)} mentions")
