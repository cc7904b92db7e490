"""A scorer of (@ORG, @LOC) that favours the words "of" and "in"."""

from collections import Counter

from relboot.hmm.bigram import bigrams
from relboot.hmm.features import OTHER
from relboot.hmm.scorer_file import Counts, Model, ScorerData, encode


def counts(*texts):
    return Counts.of(Counter(pair for text in texts for pair in bigrams((word, OTHER) for word in text.split())))


GOOD = ["<A> of <B>", "<A> in <B>"]
SCORER = encode(
    ScorerData(
        ("ORG", "LOC"),
        (Model("post-SP", counts(*GOOD * 3), counts(*GOOD, *["<A> VERB <B>", "<B> VERB <A>"] * 3), 0.5),),
        vocabulary={"of": "of", "in": "in"},
        bias=-0.25,
    )
)
