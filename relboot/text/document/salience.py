"""Chooses what a pronoun or a description stands for: of the things that agree with it, the most salient.

The weights follow Lappin and Leass (1994): a subject counts most, and each sentence back halves a mention's weight.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Protocol

from msgspec.structs import replace

from relboot.text.batch import UNTYPED
from relboot.text.document.anaphors import REFLEXIVES, is_possessive
from relboot.text.document.annotated import MODIFIERS, OBJECTS, SUBJECTS
from relboot.text.document.kinds import ANY_COMPANY, BODY_KINDS, COMPANY_KINDS, PUBLIC_KINDS, VAGUE
from relboot.text.document.mentions import Form, Mention, Referent
from relboot.text.document.shapes import may_be_person

FURTHEST = 8  # sentences back

_SUBJECT, _LOWER_SUBJECT, _OBJECT, _OTHER = 1.0, 0.8, 0.6, 0.35
_LONGEST_RETYPED = 3  # A name of more words is not taken for a person's, or a firm's, against the model.
_DECAY = 0.5
_TOPIC = 1.4  # for the first thing that the document names
_UNSURE = 0.6  # for a thing that may agree, but is not known to

Identity = tuple[str, ...]


class Context(Protocol):
    def mentions(self, position: int) -> list[Mention]: ...
    def referent(self, position: int, mention: Mention) -> Referent | None: ...
    def topic(self, position: int) -> Referent | None: ...


def antecedent(context: Context, position: int, anaphor: Mention) -> Referent | None:
    """None if it stands for nothing that has a name."""
    furthest = 0 if anaphor.pronoun == "they" else FURTHEST
    barred = set(_co_arguments(context, position, anaphor))
    weights: dict[Identity, float] = defaultdict(float)
    best: dict[Identity, tuple[Mention, Referent | None, int]] = {}
    for distance in range(min(furthest, position) + 1):
        found_subject = False
        for mention, weight in _candidates(context.mentions(position - distance), anaphor, distance):
            if not _may_agree(anaphor, mention):
                continue
            referent = None if mention.form is Form.NOUN else context.referent(position - distance, mention)
            if referent and anaphor.pronoun and referent.pronoun not in ("", anaphor.pronoun, "it"):
                barred.add(referent.identity)
            fit = _fit(anaphor, referent) if referent else _fit_of_unnamed(anaphor, mention)
            if referent and anaphor.type == "PER" != referent.type and weight < _OBJECT and mention.label != UNTYPED:
                continue  # Against the model, only a prominent name is a person: not in "based in Dayton, he said".
            identity = referent.identity if referent else ("", mention.text)
            if fit and identity not in barred:
                # A description tells by its kind, so for it a role matters less than for a pronoun.
                weights[identity] += fit * weight ** (0.5 if anaphor.form is Form.DESCRIPTION else 1) * _DECAY**distance
                best.setdefault(identity, (mention, referent, distance))
                found_subject |= weight >= _LOWER_SUBJECT and fit >= (_UNSURE if referent else 1)
        if found_subject or anaphor.text in REFLEXIVES:
            break
    ranked = sorted(weights.keys() - barred, key=lambda identity: (-weights[identity], identity))
    if not ranked or (len(ranked) > 1 and weights[ranked[1]] * _TOPIC > weights[ranked[0]]):
        topic = context.topic(position)
        if topic and topic.identity in ranked[:2]:
            ranked = [topic.identity]
        elif not ranked:
            fits = topic and topic.identity not in barred and _returns_to_topic(anaphor, topic)
            return _as_referent(anaphor, topic, "the document's topic") if topic and fits else None
    mention, referent, distance = best[ranked[0]]
    return _as_referent(anaphor, referent, _place_of(mention, distance)) if referent else None


def _returns_to_topic(anaphor: Mention, topic: Referent) -> bool:
    return anaphor.pronoun not in ("it", "they") and anaphor.text not in REFLEXIVES and _fit(anaphor, topic) == 1


def _as_referent(anaphor: Mention, referent: Referent, where: str) -> Referent:
    """The anaphor says what type a thing has, except that "it" says only that it is no person."""
    keeps_type = anaphor.pronoun == "it" and referent.type not in ("PER", UNTYPED)
    return replace(
        referent,
        type=referent.type if keeps_type else anaphor.type,
        settled=referent.settled or anaphor.pronoun != "it",
        pronoun=anaphor.pronoun if anaphor.type == "PER" and anaphor.pronoun else referent.pronoun,
        kinds=referent.kinds | anaphor.kinds,
        why=where,
    )


def _place_of(mention: Mention, distance: int) -> str:
    sentence = ("this sentence", "the sentence before")[distance] if distance < 2 else f"{distance} sentences back"
    role = "the subject" if mention.is_subject else "the nearest that agrees"
    return f"'{mention.text}' is {role}, in {sentence}"


def _weight(mention: Mention) -> float:
    if not mention.weight:
        mention.weight = _weight_by_role(mention)
    return mention.weight


def _weight_by_role(mention: Mention) -> float:
    sentence, dep = mention.sentence, mention.dep
    above = sentence.heads[mention.head]
    if dep == "appos" and sentence.pos[above] == "NOUN":  # "Its chairman, Ann Lee, spoke."
        dep, above = sentence.deps[above], sentence.heads[above]
    if "(" in (before := sentence.words[: mention.start]) and before.count("(") > before.count(")"):
        return _OTHER / 2
    if dep in SUBJECTS:
        if mention.form is Form.NOUN and dep != "nsubj":
            return _OBJECT  # A passive subject seldom goes on to act.
        return _SUBJECT if sentence.deps[above] in ("ROOT", "root", "conj") else _LOWER_SUBJECT
    if mention.is_subject:
        return _SUBJECT
    if is_possessive(mention):
        return _LOWER_SUBJECT if sentence.deps[above] in SUBJECTS else _OBJECT
    if dep in OBJECTS or dep in ("ROOT", "root") or mention.form is Form.PRONOUN:
        return _OBJECT
    return _OTHER / 2 if dep in MODIFIERS else _OTHER


def _candidates(mentions: list[Mention], anaphor: Mention, distance: int) -> Iterator[tuple[Mention, float]]:
    if distance:
        yield from ((mention, _weight(mention)) for mention in mentions)
        return
    # What precedes the subject of a main clause is seldom what that subject stands for.
    leads = _weight(anaphor) == _SUBJECT and anaphor.dep in SUBJECTS
    before = mentions[: anaphor.place]
    for mention in before:
        weight = _weight(mention)
        is_aside = leads and weight < _LOWER_SUBJECT and mention.form is Form.NAME
        if (
            mention.dep in SUBJECTS
            and is_possessive(anaphor)
            and _is_argument_of(mention, anaphor.sentence.clause(anaphor.head))
        ):
            weight = _TOPIC * _SUBJECT  # "Ray said that Lee lost his post"
        if mention is before[-1] and anaphor.sentence.word(anaphor.start - 1) == "and" and is_possessive(anaphor):
            weight = 2 * _SUBJECT if anaphor.start - mention.end <= 2 else weight  # "Lee and his wife"
        yield mention, weight * _OTHER if is_aside else weight
    if anaphor.form is Form.PRONOUN and not any(_weight(mention) == _SUBJECT for mention in (*before, anaphor)):
        subject = next((other for other in mentions[anaphor.place :] if _weight(other) == _SUBJECT), None)
        if subject and subject.form is Form.NAME and not _owns(anaphor, subject):  # "After he left, Lee wrote."
            yield subject, _LOWER_SUBJECT


def _owns(anaphor: Mention, name: Mention) -> bool:
    """Whether the name is in the phrase that a possessive opens: "his son Bob", "its sale of Bolt"."""
    sentence, token = name.sentence, name.head
    noun = sentence.heads[anaphor.head]
    if name.start <= noun < name.end:
        return True
    while token != noun and sentence.heads[token] != token and sentence.pos[token] != "VERB" and token >= noun:
        if sentence.deps[token] == "conj":
            return False
        token = sentence.heads[token]
    return token == noun and is_possessive(anaphor)


def _co_arguments(context: Context, position: int, anaphor: Mention) -> Iterator[Identity]:
    """What it cannot stand for: in "Bolt bought it", Bolt."""
    sentence = anaphor.sentence
    if anaphor.text in REFLEXIVES or not anaphor.dep:
        return
    possessive, clause = is_possessive(anaphor), sentence.clause(anaphor.head)
    for other in context.mentions(position):
        is_later = other.start > anaphor.start
        if other is anaphor or other.form is Form.NOUN or (is_later and other.form is not Form.NAME):
            continue
        if possessive:
            clashes = is_later and other.dep not in MODIFIERS and not is_possessive(other) and _owns(anaphor, other)
        elif is_later:
            clashes = anaphor.dep in SUBJECTS and _is_argument_of(other, clause)
        else:
            clashes = (
                other.dep not in ("pobj", "obl")
                and _is_argument_of(other, clause)
                and (_is_argument_of(anaphor, clause) or not anaphor.pronoun)
            )
        if clashes and (referent := context.referent(position, other)):
            yield referent.identity


def _is_argument_of(mention: Mention, clause: int) -> bool:
    """Its subject, its object, or the object of its own preposition."""
    sentence, dep = mention.sentence, mention.dep
    is_oblique = dep == "obl" or (
        dep == "pobj" and sentence.pos[sentence.heads[sentence.heads[mention.head]]] == "VERB"
    )
    return (is_oblique or dep in SUBJECTS or dep in OBJECTS - {"attr"}) and sentence.clause(mention.head) == clause


def _may_agree(anaphor: Mention, mention: Mention) -> bool:
    """A quick test, which spares the work of finding what an unlike mention stands for."""
    if anaphor.pronoun == "they" and mention.form is Form.NAME and not _acts_alone(mention):
        return False
    if mention.form is Form.NAME:
        return bool(mention.core) and mention.type != "NORP"
    return (mention.type == "PER") == (anaphor.type == "PER")


def _acts_alone(name: Mention) -> bool:
    """Only then can "they" be one organisation, as in "Acme said they had won"."""
    return name.is_subject and name.sentence.child(name.head, ("conj",)) is None


def _fit_of_unnamed(anaphor: Mention, mention: Mention) -> float:
    """A thing without a name takes the anaphor from those that have one: "The deal closed. It ..."."""
    if anaphor.form is Form.DESCRIPTION:
        return float(mention.text == anaphor.text)
    if anaphor.type == "PER":
        agrees = mention.pronoun in ("", anaphor.pronoun)
        return 0 if not agrees else 1 if mention.form is Form.PRONOUN else _UNSURE
    return float((mention.pronoun or "it") == anaphor.pronoun)


def _fit(anaphor: Mention, referent: Referent) -> float:
    """From 0, for a thing that it cannot stand for, to 1."""
    if anaphor.pronoun == "it":
        if is_possessive(anaphor) and not referent.kinds.isdisjoint(PUBLIC_KINDS):
            return _UNSURE  # "Acme said the court stopped its sale": such bodies act on the affairs of others.
        return 1 if referent.type == "ORG" else 0 if referent.type == "PER" and referent.settled else _UNSURE
    if anaphor.pronoun == "they":
        return _UNSURE / 2 if referent.type == "ORG" and referent.settled else 0
    if referent.type != anaphor.type and (
        referent.settled or anaphor.type == "LOC" or len(referent.identity) > _LONGEST_RETYPED
    ):
        return 0
    if anaphor.type == "PER" != referent.type and not may_be_person(referent.name):
        return 0
    fit = 1 if referent.type == anaphor.type else _UNSURE if referent.type == UNTYPED else _UNSURE**3
    if anaphor.pronoun and referent.pronoun not in ("", anaphor.pronoun):
        return 0
    if anaphor.form is Form.PRONOUN:
        return fit
    [kind] = anaphor.kinds
    if kind in referent.kinds:
        return fit
    if kind in VAGUE and anaphor.is_subject:
        return 0 if referent.kinds.isdisjoint(COMPANY_KINDS) else fit * _UNSURE
    if kind not in COMPANY_KINDS or not referent.kinds.isdisjoint(BODY_KINDS):
        return 0
    if kind == ANY_COMPANY:
        return fit
    return 0 if referent.kinds & COMPANY_KINDS - {ANY_COMPANY} else fit * _OTHER
