"""What a sentence says of a name's type, kind and gender. It knows English, and no relation."""

import re
from collections.abc import Iterator

from relboot.english.lexicon import (
    ALL_LEGAL_FORMS,
    COUNTRIES,
    SHORT_TITLES,
    STATES,
    TITLES,
    is_legal_form,
    is_region,
)
from relboot.english.word_lists import word_list
from relboot.text.batch import ASIDE, UNTYPED
from relboot.text.document.annotated import MODIFIERS, SUBJECTS, Annotated
from relboot.text.document.kinds import ANY_COMPANY, BODIES, COMPANIES, KINDS, PERSONS, PRONOUN_OF
from relboot.text.document.mentions import Evidence, Mention, Strength

MALE_NAMES = word_list("people/male_names")
_FEMALE_NAMES = word_list("people/female_names")
_HONORIFICS = (word_list("people/honorifics") | SHORT_TITLES) - TITLES
_ORGANISATIONS = word_list("organisations/last_words")
_PLACES = word_list("places/cities") | COUNTRIES | STATES
_BEFORE_PLACE = word_list("places/before_place")
_REPORTING_VERBS = word_list("verbs/reporting")
_LINKING_VERBS = word_list("verbs/linking")
_PEOPLE = re.compile("(?:ans?|ese|ish|ists?|is?)$")  # Cubans, Thai
_AGENCIES = word_list("organisations/news_agencies")
_INITIAL = re.compile(r"[A-Z]\.")
_KINDS_IN_NAMES = BODIES | COMPANIES


def describe(name: Mention, first: int, title: str) -> None:
    """Fills in its evidence, kinds, pronoun and acronym. `first` is its first token after the `title_before` it."""
    sentence = name.sentence
    nouns = [noun for noun in _descriptions(name, title) if noun in KINDS]
    if name.evidence.strength is Strength.MODEL:
        name.evidence = next(_evidence(name, first, title, nouns), name.evidence)
    kinds = {KINDS[noun][1] for noun in nouns if KINDS[noun][0] == name.type}
    if name.type == "ORG":
        kinds.update(_KINDS_IN_NAMES[word] for word in name.core if word in _KINDS_IN_NAMES)
        kinds.update([ANY_COMPANY] if name.tail else [BODIES["agency"]] if name.text.upper() in _AGENCIES else [])
    elif name.type == "LOC" and not kinds:
        kinds.update(
            ["country"] if name.text.removesuffix(".") in COUNTRIES else [] if is_region(name.text) else ["city"]
        )
    elif name.type == "PER":
        given_name = sentence.words[first].title() if len(name.core) > 1 or not title else ""
        by_name = "he" if given_name in MALE_NAMES else "she" if given_name in _FEMALE_NAMES else ""
        name.pronoun = next((PRONOUN_OF[word] for word in (title, *nouns) if word in PRONOUN_OF), by_name)
    name.kinds = frozenset(kinds)
    if sentence.word(name.end) in ("(", "<") and name.end + 2 < len(sentence.words):
        inside = sentence.words[name.end + 1 + (sentence.words[name.end + 1] in '"“')]
        if (inside.isupper() and inside[0].lower() in name.core[0][0] + name.core[-1][0]) or sentence.flags[
            name.end
        ] & ASIDE:
            name.acronym = inside.lower().replace(".", "") if sentence.word(name.end + 2) != ":" else ""


def is_known_place(name: str) -> bool:
    return name.removesuffix(".") in _PLACES or name.title() in _PLACES


def _has_legal_form(name: Mention) -> bool:
    return any(" ".join(name.tail[start:]) in ALL_LEGAL_FORMS for start in range(len(name.tail)))


def title_before(sentence: Annotated, token: int) -> str:
    """The word before a token, in lower case and without its full stop."""
    return (sentence.word(token - 2) if (word := sentence.word(token - 1)) == "." else word).rstrip(".")


def _evidence(name: Mention, first: int, title: str, nouns: list[str]) -> Iterator[Evidence]:
    """The strongest first."""
    sentence, label = name.sentence, name.type
    words, last = sentence.words, sentence.words[name.end - 1]
    several = name.end - first > 1
    if several and ((is_legal_form(last) and label != "LOC") or (label == "ORG" and _has_legal_form(name))):
        yield Evidence("ORG", Strength.FORM, "it ends in a legal form")
    if sentence.word(name.end) in ("<", ">") and sentence.flags[name.end] & ASIDE:
        yield Evidence("ORG", Strength.FORM, "it has a ticker")
    if several and label == "ORG" and (telling := _ORGANISATIONS.intersection(words[first : name.end])):
        yield Evidence("ORG", Strength.FORM, f"it has the word '{min(telling)}'")
    if title in _HONORIFICS and not words[first - 1].islower():
        yield Evidence("PER", Strength.FORM, "it follows a title")
    is_place = is_known_place(name.text)
    if label == "WORK_OF_ART" and sentence.word(name.start - 1) in ('"', "“"):
        yield Evidence(label, Strength.LISTED, "the model says so, and it stands in quotes")
    if label == "NORP" and (sentence.pos[name.head] != "PROPN" or name.dep in MODIFIERS or _PEOPLE.search(last)):
        yield Evidence(label, Strength.LISTED, "the model says so, and it is used so")
    if label == "LOC" and name.tail:
        yield Evidence(label, Strength.DESCRIBED, "a region follows it")
    for noun in nouns:
        # A parser often hangs a description on the last name before it: "Acme of Reno, a maker of tools".
        is_doubtful = is_place or (label != UNTYPED and name.dep == "pobj" and noun != title)
        if KINDS[noun][0] == label or not is_doubtful:
            yield Evidence(KINDS[noun][0], Strength.DESCRIBED, f"the text calls it '{noun}'")
    if is_place and (label != "ORG" or is_region(name.text)) and (label != "PER" or sentence.word(first - 1) == "in"):
        yield Evidence("LOC", Strength.LISTED, "it is a known place")
    has_given_name = words[first].title() in MALE_NAMES or words[first].title() in _FEMALE_NAMES
    has_initial = several and _INITIAL.fullmatch(words[first + 1])
    if has_given_name and (label == "PER" or (label == UNTYPED and several) or has_initial):
        yield Evidence("PER", Strength.LISTED, f"'{words[first]}' is a given name")
    if label == "PER" and name.end - first > 2 and any(map(_INITIAL.fullmatch, words[first : name.end - 1])):
        yield Evidence("PER", Strength.HINT, "the model says so, and it has an initial")
    if label == "LOC" and sentence.word(name.start - 1) in _BEFORE_PLACE:
        yield Evidence(label, Strength.HINT, "the model says so, and its preposition agrees")
    if pronoun := _own_pronoun(name):
        if pronoun in ("it", "its") and not is_place:
            yield Evidence("ORG", Strength.HINT, f"'{pronoun}' stands for it")
        elif pronoun not in ("it", "its") and label in ("PER", UNTYPED, "LOC"):
            yield Evidence("PER", Strength.HINT, f"'{pronoun}' stands for it")


def _descriptions(name: Mention, title: str) -> Iterator[str]:
    """The nouns in "carmaker Acme", "Acme, a carmaker", "its unit, Acme" and "Acme is a carmaker"."""
    sentence, head = name.sentence, name.head
    before = name.start - 1
    is_noun = title in PERSONS or (title and sentence.pos[before] == "NOUN" and sentence.words[before].islower())
    if is_noun and (not name.dep or name.start <= sentence.heads[before] < name.end or name.dep == "appos"):
        yield title
    above = sentence.heads[head]
    if name.dep == "appos" and sentence.pos[above] == "NOUN" and sentence.word(before) == ",":
        yield sentence.lemmas[above].lower()
    if sentence.word(name.end) == ",":
        noun = sentence.child(head, ("appos",))
        if noun is not None and noun >= name.end and sentence.tags[noun] != "NNS" and sentence.pos[noun] == "NOUN":
            yield sentence.word(noun)
    if (
        name.dep in SUBJECTS
        and (noun := _predicate(sentence, above)) is not None
        and (sentence.pos[noun] == "NOUN" or sentence.word(noun) in TITLES)
    ):
        yield sentence.word(noun)


def _predicate(sentence: Annotated, head: int) -> int | None:
    if sentence.lemmas[head] in _LINKING_VERBS:
        return None if sentence.child(head, ("neg",)) else sentence.child(head, ("attr",))
    return head if sentence.pos[head] == "NOUN" else None  # Universal Dependencies


def _own_pronoun(name: Mention) -> str:
    """The one in "Acme said it bought", "Lee, who" or "Acme sold its unit"."""
    sentence = name.sentence
    if sentence.word(name.end) == "," and sentence.word(name.end + 1) == "who" and name.dep != "pobj":
        return "who"
    verb = sentence.heads[name.head]
    if name.dep not in SUBJECTS or verb < name.end:
        return ""
    at = verb + 1 + (sentence.word(verb + 1) == "that")
    word = sentence.word(at)
    if word in ("its", "his"):
        return word
    if sentence.lemmas[verb] not in _REPORTING_VERBS or word not in ("it", "he", "she"):
        return ""
    return "" if word == "it" and sentence.lemmas[sentence.heads[at]] in _LINKING_VERBS else word
