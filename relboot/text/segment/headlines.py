"""Headlines in capitals or title case, and the case that their words would have in a sentence."""

from collections.abc import Sequence

from relboot.english.lexicon import LEGAL_FORMS, is_common_word
from relboot.english.word_lists import word_list

_FUNCTION_WORDS = word_list("grammar/function_words")
_SMALL_IN_TITLES = word_list("sentences/small_in_titles") | word_list("people/name_particles")
_LAST_IN_FIRMS = frozenset(map(str.lower, word_list("organisations/last_words")))
_BEFORE_VERB = word_list("spelling/before_verb")
_ACRONYMS = word_list("spelling/acronyms")
_CLITICS = frozenset({"'s", "’s", "n't", "n’t", "'re", "’re", "'ll", "’ll", "'ve", "’ve"})
_LONGEST_TITLE = 30  # tokens
_SHORTEST_NAME = 4  # An unknown word in capitals with fewer letters is an acronym.


def is_headline(words: Sequence[str]) -> bool:
    """Whether ordinary words have capitals here, so that a capital shows no name. A mere row of names is none."""
    return true_case(words) is not words


def true_case(words: Sequence[str]) -> Sequence[str]:
    """A headline's words as a sentence would spell them. Any other words are given back as they are."""
    before = ""
    for word in words:
        if word.islower() and word.isalpha() and word not in _SMALL_IN_TITLES and before != "-":
            return words  # A headline would have given it a capital.
        before = word
    in_capitals = not any(word.istitle() and len(word) > 1 and word.isalpha() for word in words)
    if not in_capitals and len(words) > _LONGEST_TITLE:
        return words
    first = next((at for at, word in enumerate(words) if word[0].isalnum()), 0)
    styled = [word.isupper() if in_capitals else word.istitle() for word in words]
    small = [at for at in range(first + 1, len(words)) if styled[at] and _is_small(words, at)]
    if not any(_is_verb(words[at].lower()) for at in small):
        small += [at for at in range(first + 1, len(words)) if styled[at] and _may_be_the_verb(words, at)][:1]
    if not any(in_capitals or _shows_a_clause(words, at) for at in small):
        return words
    cased = [_as_name(word) if in_capitals and word.isupper() else word for word in words]
    for at in small:
        cased[at] = words[at].lower()
    return cased


def _is_small(words: Sequence[str], at: int) -> bool:
    word, before, after = words[at].lower(), words[at - 1].lower(), _next(words, at)
    if word in ("i", "us") or (word == "a" and (not after.isalnum() or before in ("class", "series"))):
        return False
    if word == "may":
        return after.isalpha() and not before.isdigit() and before not in _FUNCTION_WORDS
    if word in _FUNCTION_WORDS or word in _CLITICS or after in ("n't", "n’t"):
        return True
    if word in LEGAL_FORMS or (_ends_a_firm(after) and not _is_verb(word)):
        return False
    if word in word_list("spelling/in_names"):
        return before in _BEFORE_VERB and word in word_list("spelling/verbs")
    return is_common_word(word) or _is_verb(word)


def _ends_a_firm(word: str) -> bool:
    """A plural that is seldom in lower case is the end of a name: "Foods", "Motors"."""
    is_named_plural = word.endswith("s") and is_common_word(word[:-1]) and not (is_common_word(word) or _is_verb(word))
    return word in LEGAL_FORMS or word in _LAST_IN_FIRMS or is_named_plural


def _next(words: Sequence[str], at: int) -> str:
    return words[at + 1].lower().replace(".", "") if at + 1 < len(words) else ""


def _is_verb(word: str) -> bool:
    """Other prose is poor in the present tense, so "resigns" counts on "resigned"."""
    verbs = word_list("spelling/verbs")
    return word in verbs or (word.endswith("s") and not verbs.isdisjoint((word[:-1] + "ed", word[:-1] + "d")))


def _may_be_the_verb(words: Sequence[str], at: int) -> bool:
    """In a headline that has no plainer one: the second word of "Acme Picks Lee"."""
    word, after = words[at].lower(), _next(words, at)
    has_object = after[:1].isalnum() and after not in LEGAL_FORMS and after not in ("and", "of")
    return has_object and word.endswith(("s", "ed")) and word in word_list("spelling/verbs")


def _shows_a_clause(words: Sequence[str], at: int) -> bool:
    """A caption or a reference has capitals too, but no verb: "Ann Lee, Woman of the Year"."""
    word = words[at].lower()
    is_inside = words[at - 1][-1].isalnum() or words[at - 1][-1] in "-."
    return is_inside and (_is_verb(word) or word.endswith("ed") or (word in _FUNCTION_WORDS and word != "the"))


def _as_name(word: str) -> str:
    lower = word.lower().removesuffix(".")
    if lower in _ACRONYMS or not lower.replace("'", "").isalpha():
        return word
    is_known = is_common_word(lower) or lower in word_list("spelling/in_names")
    return word.title() if is_known or (len(lower) >= _SHORTEST_NAME and not set(lower).isdisjoint("aeiouy")) else word
