"""Finds the pronouns and descriptions of one sentence, and the common nouns that compete with names for them."""

from collections.abc import Iterator, Sequence

from relboot.english.word_lists import word_list, word_rows
from relboot.text.document.annotated import MODIFIERS, OBJECTS, POSSESSORS, SUBJECTS, Annotated
from relboot.text.document.kinds import KINDS, PERSONS, PRONOUN_OF
from relboot.text.document.mentions import Evidence, Form, Mention, Strength

_ROWS = word_rows("referents/pronouns")
PRONOUNS = {form: row[0] for row in _ROWS for form in row}
REFLEXIVES = frozenset(row[3] for row in _ROWS)
_ONLY_POSSESSIVE = frozenset(row[2] for row in _ROWS if row[2] != row[1])
_DETERMINERS = word_list("referents/determiners")
_RESTRICTING = word_list("referents/restricting")
_CONTRASTING = word_list("referents/contrasting")
_IMPERSONAL = word_list("referents/impersonal_verbs")
_EVIDENCE = {kind: Evidence(kind, Strength.HINT, "") for kind in ("PER", "ORG", "LOC", "")}
_NOUN_ROLES = SUBJECTS | (OBJECTS - {"attr"})
_LONGEST_LEAD = 6  # tokens between a description's determiner and its noun


def find_anaphors(sentence: Annotated, names: Sequence[Mention]) -> Iterator[Mention]:
    taken: set[int] = set()
    for name in names:
        taken.update(range(name.start, name.end))
    pos, deps = sentence.pos, sentence.deps
    for token, word in enumerate(sentence.lowered):
        if word in PRONOUNS:
            if token not in taken and _refers(sentence, token, word):
                pronoun = PRONOUNS[word]
                evidence = _EVIDENCE["PER" if pronoun in ("he", "she") else "ORG"]
                yield Mention(Form.PRONOUN, sentence, token, token + 1, token, word, evidence, pronoun=pronoun)
        elif word in KINDS and token not in taken and (lead := _determiner(sentence, token)) is not None:
            entity_type, kind = KINDS[word]
            description = Mention(Form.DESCRIPTION, sentence, token, token + 1, token, word, _EVIDENCE[entity_type])
            description.lead = lead if taken.isdisjoint(range(lead, token)) else token
            description.kinds, description.pronoun = frozenset([kind]), PRONOUN_OF.get(word, "")
            yield description
        elif (
            pos[token] == "NOUN"
            and deps[token] in _NOUN_ROLES
            and token not in taken
            and not _has_name(sentence, token)
        ):
            yield _noun(sentence, token, word)


def is_possessive(mention: Mention) -> bool:
    return mention.dep in POSSESSORS or (mention.form is Form.PRONOUN and mention.text in _ONLY_POSSESSIVE)


def _has_name(sentence: Annotated, noun: int) -> bool:
    """As in "its chairman, Ann Lee"."""
    name = sentence.child(noun, ("appos",))
    return name is not None and sentence.pos[name] == "PROPN"


def _noun(sentence: Annotated, token: int, word: str) -> Mention:
    is_person = word in PERSONS
    pronoun = "they" if sentence.tags[token] == "NNS" else PRONOUN_OF.get(word, "") if is_person else "it"
    evidence = _EVIDENCE["PER" if is_person else ""]
    return Mention(Form.NOUN, sentence, token, token + 1, token, word, evidence, pronoun=pronoun)


def _refers(sentence: Annotated, token: int, word: str) -> bool:
    """Not the "IT" of computing, nor the "it" of "it is clear that" and "made it easy"."""
    if sentence.pos[token] in ("PROPN", "NOUN") and sentence.words[token].isupper():
        return False
    if word != "it":
        return True
    verb = sentence.heads[token]
    if sentence.deps[token] == "expl" or sentence.pos[verb] == "ADJ":
        return False
    if sentence.deps[token] not in SUBJECTS:
        return True
    if sentence.lemmas[verb] in _IMPERSONAL:
        complement = sentence.child(verb, ("ccomp", "xcomp"))
        return complement is None or complement < verb or complement == verb + 2
    clause = sentence.child(verb, ("ccomp",))
    return sentence.deps[token] == "nsubj" or clause is None or clause < verb


def _determiner(sentence: Annotated, noun: int) -> int | None:
    """Where the description starts, if the noun heads one that stands for something named before."""
    dep, following = sentence.deps[noun], sentence.word(noun + 1)
    if (
        dep in MODIFIERS - {"nmod"}
        or dep in ("appos", "attr", "oprd")
        or sentence.pos[noun] not in ("NOUN", "PROPN", "")
    ):
        return None
    if following in _RESTRICTING or sentence.tags[noun] == "NNS":
        return None
    is_named_next = noun + 1 < len(sentence.words) and sentence.pos[noun + 1] in ("PROPN", "NOUN") and dep == "nmod"
    if is_named_next or _has_name(sentence, noun):
        return None
    for token in range(noun - 1, max(noun - 2 - _LONGEST_LEAD, -1), -1):
        word = sentence.word(token)
        if word in _DETERMINERS:
            return token if sentence.heads[token] == noun or (not dep and token == noun - 1) else None
        if word in _CONTRASTING or sentence.tags[token] in ("POS", "JJS", "RBS", "PRP$", "DT", "IN"):
            break
    return None
