"""Finds the names of one sentence: the model's entities, and the proper names that it missed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from relboot.english.lexicon import (
    ALL_LEGAL_FORMS,
    CALENDAR,
    OPENERS,
    SHORT_TITLES,
    TITLES,
    is_common_word,
    is_legal_form,
)
from relboot.english.word_lists import word_list
from relboot.text.batch import ASIDE, NAME_TYPES, UNTYPED
from relboot.text.document.annotated import OBJECTS, POSSESSORS, SUBJECTS, Annotated, Entity
from relboot.text.document.evidence import MALE_NAMES, describe, is_known_place, title_before
from relboot.text.document.kinds import PERSONS
from relboot.text.document.mentions import Evidence, Form, Mention, Strength

# What a model calls a name by mistake, it often calls one of these.
RETYPED = NAME_TYPES | {UNTYPED, "NORP", "LAW"}

_HONORIFICS = word_list("people/honorifics") | SHORT_TITLES
_BEFORE_NAME = _HONORIFICS | {""}
_NO_NAME = TITLES | _HONORIFICS | word_list("people/ranks") | {word.lower() for word in CALENDAR}
_SUFFIXES = frozenset(word.lower().rstrip(".") for word in word_list("people/suffixes"))
_NUMBERS = ("CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT")
_ENDINGS = ALL_LEGAL_FORMS | _SUFFIXES
_JOINERS = word_list("people/name_particles") - {"/", "+"}
_ARGUMENTS = SUBJECTS | OBJECTS | POSSESSORS | {"pobj", "obl", "conj", "appos"}
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_STOPS_OF_INITIALS = re.compile(r"(?<=\b[^\W\d_])\.(?=[^\W\d_]\b)")
_DOMAIN = re.compile(r"[a-z][a-z0-9-]+\.(?:com|net|org|io)")
_IN_NAMES = frozenset({"PROPN", "NOUN", "ADJ", "X"})
_LONGEST = 8  # tokens in a name that the model missed


def find_names(sentence: Annotated, *, given: bool) -> list[Mention]:
    """In order. If the input has `given` the entities, there are no others."""
    entities = sentence.entities if given else _with_missed(sentence, _checked(sentence))
    return [_mention(sentence, entity) for entity in entities]


def _checked(sentence: Annotated) -> list[Entity]:
    return [
        (start, end, UNTYPED if not given and _is_no_number(sentence, start, end, label) else label, given)
        for start, end, label, given in sentence.entities
        if given or label not in NAME_TYPES or not _is_bare_title(sentence, start, end)
    ]


def _is_no_number(sentence: Annotated, start: int, end: int, label: str) -> bool:
    """The model takes some strange names for numbers."""
    return label in _NUMBERS and all(
        word.isalpha() and word[0].isupper() and not is_common_word(word) for word in sentence.words[start:end]
    )


def _is_bare_title(sentence: Annotated, start: int, end: int) -> bool:
    """ "President", "Managing Director of Sales", or the "General" of "Director-General"; but not "Mr. Head"."""
    if end == start + 1 and sentence.word(start - 1) == "-" and sentence.word(start - 2) in TITLES:
        return True
    words = sentence.lowered[start:end]
    head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
    is_plain = head in TITLES and all(word in _NO_NAME or not word.isalpha() or is_common_word(word) for word in words)
    return is_plain and title_before(sentence, start) not in _HONORIFICS and sentence.words[start] not in MALE_NAMES


def _with_missed(sentence: Annotated, entities: list[Entity]) -> list[Entity]:
    found: list[Entity] = []
    free = 0
    for entity in [*entities, None]:
        for start, end in _runs(sentence, free, entity[0] if entity else len(sentence.words)):
            is_rare = not any(is_common_word(word.lower()) for word in sentence.words[start:end])
            if entity and entity[0] == end:
                if is_rare and _may_grow(sentence, entity):
                    entity = (start, *entity[1:])
            elif found and found[-1][1] == start and is_rare and _may_grow(sentence, found[-1]):
                found[-1] = (found[-1][0], end, *found[-1][2:])
            elif _is_name(sentence, start, end):
                found.append((start, end, UNTYPED, False))
        if entity:
            found.append(entity)
            free = entity[1]
    return found


def _may_grow(sentence: Annotated, entity: Entity) -> bool:
    start, end, label, given = entity
    return (
        label in NAME_TYPES
        and not given
        and not (label == "LOC" and (end > start + 1 or is_known_place(sentence.words[start])))
    )


def _runs(sentence: Annotated, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Of words that may be part of a name."""
    words, pos = sentence.words, sentence.pos
    first = end = -1
    for token in range(start, stop):
        if pos[token] not in _IN_NAMES:
            continue
        if words[token].islower() and (pos[token] == "ADJ" or not _is_lower_name(sentence, token)):
            continue
        if not _is_name_word(sentence, token):
            continue
        if token != end and not (token == end + 1 and first >= 0 and words[end] in _JOINERS):
            if first >= 0:
                yield first, end
            first = token
        end = token + 1
    if first >= 0:
        yield first, end


def _is_lower_name(sentence: Annotated, token: int) -> bool:
    """A web domain, or a word that English does not have, alone where a common noun would need an article."""
    word = sentence.words[token]
    if "." in word and _DOMAIN.fullmatch(word):
        return True
    is_subject = sentence.deps[token] in SUBJECTS and sentence.tags[sentence.heads[token]] != "VBP"
    if not is_subject and not (sentence.deps[token] in OBJECTS and sentence.pos[token] == "PROPN"):
        return False
    is_bare = token == 0 or sentence.heads[token - 1] != token or sentence.pos[token - 1] == "NUM"
    return is_bare and word.isalpha() and len(word) > 2 and not _is_english(word, sentence.lemmas[token])


def _is_english(word: str, lemma: str) -> bool:
    return is_common_word(word) or is_common_word(lemma)


def _is_name_word(sentence: Annotated, token: int) -> bool:
    word, pos = sentence.words[token], sentence.pos[token]
    if not word[0].isalpha() or sentence.flags[token] & ASIDE or word in OPENERS:
        return False
    lower = word.lower()
    if lower.rstrip(".") in _NO_NAME:
        return False
    return pos == "PROPN" or not _is_english(lower, sentence.lemmas[token].lower())


def _is_name(sentence: Annotated, start: int, end: int) -> bool:
    """Common words with capitals are often a post or a heading, so they must stand where a name would."""
    last = sentence.words[end - 1]
    if last.lower() in PERSONS or (sentence.word(end) in TITLES and is_common_word(last)):
        return False
    if end - start > _LONGEST or (end == start + 1 and (len(last) < 2 or is_legal_form(last))):
        return False
    head = sentence.head_of(start, end)
    if not all(is_common_word(word.lower()) for word in sentence.words[start:end] if word not in _JOINERS):
        return sentence.pos[head] != "ADJ" or sentence.deps[head] in _ARGUMENTS
    is_bare = start == 0 or sentence.heads[start - 1] != head or sentence.pos[start - 1] in ("PUNCT", "ADP", "CCONJ")
    return is_bare and sentence.deps[head] in _ARGUMENTS - {"attr", "appos"} and sentence.word(start - 1) != "as"


def _mention(sentence: Annotated, entity: Entity) -> Mention:
    start, end, label, given = entity
    first = start
    while label == "PER" and first < end - 1 and sentence.word(first).rstrip(".") in _BEFORE_NAME:
        first += 1
    text = sentence.text(first, end)
    evidence = Evidence(label, Strength.GIVEN, "the input says so") if given else _by_model(label)
    mention = Mention(Form.NAME, sentence, start, end, sentence.head_of(start, end), text, evidence, label)
    if label in RETYPED:
        mention.core, mention.tail = _parts(text, label == "LOC")
        describe(mention, first, title := title_before(sentence, first))
        if title == "mrs" and (len(mention.core) == 1 or sentence.words[first] in MALE_NAMES):
            mention.text = f"Mrs. {text}"  # Without her title, the name would be her husband's.
    return mention


@lru_cache(maxsize=64)
def _by_model(label: str) -> Evidence:
    return Evidence(label, Strength.MODEL, "the model found no type" if label == UNTYPED else "the model says so")


@lru_cache(maxsize=1 << 14)
def _parts(text: str, is_place: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    name, _, region = text.lower().partition(",") if is_place else (text.lower(), "", "")
    words = _WORD.findall(_STOPS_OF_INITIALS.sub("", name).replace("’", "'").replace("&", " and "))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    end = len(words)
    while not is_place and (
        size := next(
            (size for size in range(min(end - 1, 4), 0, -1) if " ".join(words[end - size : end]) in _ENDINGS), 0
        )
    ):
        end -= size
    core = tuple(word for word in words[:end] if word != "and")
    return core or (name,), (*words[end:], *_WORD.findall(region))
