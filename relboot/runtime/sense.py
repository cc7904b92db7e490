"""Which findings the sentence really bears out: their status, the pairing of lists, and what pronouns repeat."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property, lru_cache, partial

from relboot.compiler import normal as n
from relboot.compiler.walk import descend
from relboot.english.spelling import fold
from relboot.english.word_lists import word_list
from relboot.runtime.findings import UNBOUND, Binding, Finding, Span
from relboot.runtime.records import entity_of, name_of
from relboot.text.batch import ANAPHOR, UNSETTLED, Batch
from relboot.text.document.annotated import OBJECTS, SUBJECTS
from relboot.text.document.shapes import has_only_common_words, may_be_person
from relboot.text.status.predication import Predication, Verdict

# What is left of a result's score when a name fills an argument of another type than the document's best guess.
STAND_IN_FACTOR = 0.8
LEAST_STAND_IN_SCORE = 0.6  # Below it, such a result is too doubtful to give.
_FUNCTION_WORDS = word_list("grammar/function_words")
_ACTORS = SUBJECTS | OBJECTS - {"attr"} | {"conj"}
_EPONYMS = frozenset({"ORG", "LOC"})  # Firms and towns often bear the name of a person.
_WORD = re.compile(r"[\w']+")


class Sense:
    """Of one batch. A sentence's tree is read when a finding first asks for it."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._predication = cache(partial(Predication, batch))
        self._spelt: dict[tuple[int, str], list[int]] = {}

    def verdict(self, sentence: int, binding: Binding, words: Sequence[Span]) -> Verdict:
        """A lone argument has no predicate but in the rule's `words`: "Do not call 555" denies no number."""
        spans = _bound(binding)
        if len(spans) > 1:
            return self._predication(sentence).status(spans, words)
        return self._predication(sentence).status([*spans, *words] if words else [])

    def own_words(self, sentence: int, rule: n.Rule, binding: Binding, match: Span) -> tuple[Span, ...]:
        """The tokens outside the arguments that the rule's literals spell."""
        if (sentence, rule.name) not in self._spelt:
            self._spelt[sentence, rule.name] = self._content_words(sentence, _words_of(rule))
        # A tree's match reaches only over the nodes that it captures.
        is_whole = rule.level is n.Level.POST_DP
        return tuple(
            (token, token + 1)
            for token in self._spelt[sentence, rule.name]
            if (is_whole or match[0] <= token < match[1]) and not any(first <= token < stop for first, stop in binding)
        )

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(fold, self._batch.words.strings))

    def _content_words(self, sentence: int, among: frozenset[str]) -> list[int]:
        tokens, folded = self._batch.tokens, self._folded
        first, stop = self._batch.bounds[sentence : sentence + 2].tolist()
        spellings = zip(tokens.word[first:stop].tolist(), tokens.lemma[first:stop].tolist(), strict=True)
        return [
            token
            for token, (word, lemma) in enumerate(spellings, first)
            if folded[word] in among or folded[lemma] in among
            if _FUNCTION_WORDS.isdisjoint((folded[word], folded[lemma]))
        ]

    def _spellings(self, token: int) -> tuple[str, str]:
        return self._folded[self._batch.tokens.word.item(token)], self._folded[self._batch.tokens.lemma.item(token)]

    def is_crossed(self, sentence: int, binding: Binding) -> bool:
        return len(spans := _bound(binding)) > 1 and self._predication(sentence).is_crossed(spans)

    def asks_for_denial(self, rule: n.Rule, verdict: Verdict) -> bool:
        """Whether the rule says `negated` or `status denied`, or spells a word that denies."""
        if "denied" in rule.statuses or mentions_negation(rule):
            return True
        return any(not _words_of(rule).isdisjoint(self._spellings(cue)) for cue in verdict.cues)

    def stand_ins(self, binding: Binding, types: Sequence[Collection[str]]) -> tuple[int, ...]:
        """The arguments that an unsettled name fills, though they do not take its type."""
        tokens, labels = self._batch.tokens, self._batch.labels
        return tuple(
            place
            for place, ((first, stop), taken) in enumerate(zip(binding, types, strict=True))
            if first >= 0 and tokens.flags.item(stop - 1) & UNSETTLED
            if taken and labels[tokens.entity.item(stop - 1)] not in taken
        )

    def misfit(self, span: Span, types: Collection[str]) -> str:
        """Why this unsettled name cannot stand in for one of these types. Empty if it can."""
        tokens, labels = self._batch.tokens, self._batch.labels
        name, is_anaphor = name_of(self._batch, span) or "", tokens.flags.item(span[1] - 1) & ANAPHOR
        if set(types) == {"PER"} and (is_anaphor or not may_be_person(name)):
            return f"'{name}' is not written like a person's name"
        is_full_name = labels[tokens.entity.item(span[1] - 1)] == "PER" and " " in name and may_be_person(name)
        if is_full_name and _EPONYMS.isdisjoint(types):
            return f"'{name}' is written like a person's full name, and the model takes it for one"
        is_actor = any(labels[dep] in _ACTORS for dep in tokens.dep[slice(*span)].tolist())
        if has_only_common_words(name) and not (is_actor or is_anaphor):
            return f"'{name}' has only common words, and is no subject or object"
        return ""

    def outranked(self, findings: Sequence[Finding]) -> dict[Binding, str]:
        """A stand-in gives way to its own best type, and to a name of the right type unless the two are in a list."""
        if not any(finding.stand_ins for finding in findings):
            return {}
        rivals: dict[tuple[int, Binding], list[Span]] = defaultdict(list)
        for finding in (finding for finding in findings if not finding.stand_ins):
            for place, span in enumerate(finding.binding):
                if span != UNBOUND and len(_bound(finding.binding)) > 1:
                    rivals[place, _without(finding.binding, place)].append(span)
        typed = {span for each in findings for place, span in enumerate(each.binding) if place not in each.stand_ins}
        reasons = {}
        for finding in findings:
            for place in finding.stand_ins:
                span, others = finding.binding[place], rivals[place, _without(finding.binding, place)]
                if span in typed:
                    reasons[finding.binding] = "another result takes that name for another type"
                elif others and not any(map(self._is_in_list, (span, *others))):
                    reasons[finding.binding] = "a name of the right type fills that argument"
        return reasons

    def _is_in_list(self, span: Span) -> bool:
        tokens, labels = self._batch.tokens, self._batch.labels
        leads_on = span[0] > 0 and self._batch.words[tokens.word.item(span[0] - 1)] in ("and", "or", "&")
        return leads_on or any(labels[dep] == "conj" for dep in tokens.dep[slice(*span)].tolist())

    def _anaphors(self, binding: Binding) -> int:
        """How many arguments are pronouns or descriptions."""
        flags = self._batch.tokens.flags
        marked = (span for span in _bound(binding) if flags.item(span[1] - 1) & ANAPHOR)
        return sum(entity_of(self._batch, span) is not None for span in marked)

    def repeats(self, findings: Sequence[Finding]) -> dict[Binding, str]:
        """Those that only say again, by a pronoun, what another says: "Acme said it bought Bolt" is one result."""
        counts = {finding.binding: self._anaphors(finding.binding) for finding in findings}
        reasons: dict[Binding, str] = {}
        if not any(counts.values()):
            return reasons
        said: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
        for finding in sorted(findings, key=lambda each: (counts[each.binding], -each.score, each.binding)):
            things = [name_of(self._batch, span) or span if span != UNBOUND else None for span in finding.binding]
            named = [thing for thing in things if thing is not None]
            if counts[finding.binding] and len(set(named)) < len(named):
                reasons[finding.binding] = "two of its arguments stand for the same thing"
            elif counts[finding.binding] and any(
                _share_words(finding, other) for other in said[finding.status, *things]
            ):
                reasons[finding.binding] = "another result of the sentence says the same"
            said[finding.status, *things].append(finding)
        return reasons


def _share_words(one: Finding, other: Finding) -> bool:
    return not {*_bound(one.binding), *one.words}.isdisjoint((*other.binding, *other.words))


def _without(binding: Binding, place: int) -> Binding:
    return binding[:place] + binding[place + 1 :]


def _bound(binding: Binding) -> list[Span]:
    return [span for span in binding if span != UNBOUND]


@lru_cache(maxsize=1 << 12)
def mentions_negation(rule: n.Rule) -> bool:
    return n.Has("negated") in descend(rule.pattern)


@lru_cache(maxsize=1 << 12)
def _words_of(rule: n.Rule) -> frozenset[str]:
    lists = ("\n".join(form.terms) for form in descend(rule.pattern) if isinstance(form, n.Words))
    return frozenset(_WORD.findall("\n".join(lists)))
