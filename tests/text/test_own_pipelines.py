"""What a user's pipeline gives under spaCy, it gives here, or the run says why not."""

import pickle
from contextlib import contextmanager

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import fix_random_seed

from relboot.english.spelling import entity_type
from relboot.support.errors import RelbootError
from relboot.text import losses
from relboot.text.annotator import Annotator
from relboot.text.batch import ENTITY_START, Layer
from relboot.text.components import ComponentParser, ComponentRecogniser
from relboot.text.draft import Draft
from relboot.text.lemmatiser import Lemmatiser
from relboot.text.model import load_pipeline
from relboot.text.model_input import LONGEST_SENTENCE, ModelInput, Syntax
from relboot.text.network import morphology
from relboot.text.network.predictor import NetworkParser, NetworkRecogniser
from relboot.text.passage import Entity, Sentence
from relboot.text.predictors import Parser, Recognised
from relboot.text.stages import Stages


@Language.component("drugs_undeclared")
def mark_drugs(doc):
    drugs = [Span(doc, token.i, token.i + 1, "DRUG") for token in doc if token.lower_.endswith("vex")]
    doc.set_ents(drugs, default="unmodified")
    return doc


Language.component("drugs_declared", assigns=["doc.ents"], func=mark_drugs)


@Language.component("named_by_word")
def named_by_word(doc):
    doc.set_ents([Span(doc, t.i, t.i + 1, f"KIND_OF_{t.text.upper()}") for t in doc if t.lower_.endswith("vex")])
    return doc


@Language.component("snap_up")
def snap_up(doc):
    for token in doc:
        token.lemma_ = "acquire" if token.lemma_ == "snap" else token.lemma_
    return doc


@Language.component("spans_to_entities")
def spans_to_entities(doc):
    doc.set_ents(list(doc.spans["ruler"]), default="unmodified")
    return doc


@Language.component("split_gimme")
def split_gimme(doc):
    with doc.retokenize() as retokenizer:
        for token in (token for token in doc if token.text == "gimme"):
            retokenizer.split(token, ["gim", "me"], [token.head if token.head != token else (token, 0), (token, 0)])
    return doc


@Language.component("broken")
def broken(doc):
    raise KeyError("no such table")


@pytest.fixture(scope="module")
def stock():
    return load_pipeline()


@pytest.fixture
def nlp(stock):
    names = list(stock.pipe_names)
    yield stock
    for name in set(stock.pipe_names) - set(names):
        stock.remove_pipe(name)
    losses._reported.clear()


@contextmanager
def extra_attribute_rule(nlp, *rule):
    original = nlp.get_pipe("attribute_ruler").patterns
    nlp.get_pipe("attribute_ruler").add(*rule)
    try:
        yield
    finally:
        nlp.get_pipe("attribute_ruler").initialize(None, patterns=original)


def entities(annotator, text):
    batch = annotator.annotate([Sentence("", "It rained."), Sentence("", text)], Layer.ENTITIES).select([1])
    found = []
    for start, end, label, flags in zip(*batch.tokens[:2], batch.tokens.entity, batch.tokens.flags, strict=True):
        if flags & ENTITY_START:
            found.append([start, end, batch.labels[label]])
        elif label:
            found[-1][1] = end
    return [(text[start:end], label) for start, end, label in found]


def spacys_entities(nlp, text):
    return [(span.text, entity_type(span.label_)) for span in nlp(text).ents]


def syntax(annotator, text, layers=Layer.PARSE):
    batch = annotator.annotate([Sentence("", text)], layers)
    words, labels, tokens = batch.words, batch.labels, batch.tokens
    return [
        (words[word], words[lemma], labels[pos], labels[tag], int(head), labels[dep])
        for word, lemma, pos, tag, head, dep in zip(
            tokens.word, tokens.lemma, tokens.pos, tokens.tag, tokens.head, tokens.dep, strict=True
        )
    ]


def spacys_syntax(nlp, text):
    return [(t.text, t.lemma_, t.pos_, t.tag_, t.head.i - t.i, t.dep_) for t in nlp(text)]


NEW_FIRST = {"@misc": "spacy.prioritize_new_ents_filter.v1"}
RULERS = {
    "before": ("entity_ruler", {"before": "ner"}),
    "first": ("entity_ruler", {"first": True}),
    "after": ("entity_ruler", {"config": {"overwrite_ents": True}}),
    "span": ("span_ruler", {"config": {"annotate_ents": True, "overwrite": False, "ents_filter": NEW_FIRST}}),
    "future": ("future_entity_ruler", {"config": {"overwrite_ents": True}}),
}
PHRASES = [
    "Acme Holdings (UK) Ltd",
    "Norvale Corp (NVL)",
    "Norvale <NVL>",
    "poly(ADP-ribose) polymerase",
    "[18F]fluorodeoxyglucose",
    "401(k)",
    'Ann "Red" Lee',
    "The Dr. Pepper Company's",
    "Bolt\xa0Tools",
    "N.Y.-based",
]


@pytest.mark.parametrize(("factory", "place"), RULERS.values(), ids=RULERS)
def test_a_rulers_phrases_stand_as_they_are_written(nlp, factory, place):
    nlp.add_pipe(factory, **place).add_patterns([{"label": "MINE", "pattern": phrase} for phrase in PHRASES])
    annotator = Annotator(nlp)
    assert isinstance(annotator.parser, NetworkParser)
    for phrase in PHRASES:
        text = f"They discussed {phrase} with Maria Okafor in Lisbon."
        assert (phrase, "MINE") in spacys_entities(nlp, text)
        assert entities(annotator, text) == [(phrase, "MINE"), ("Maria Okafor", "PER"), ("Lisbon", "LOC")]


def test_a_ruler_may_name_an_aside_and_reach_over_a_line_break():
    nlp = spacy.blank("en")
    patterns = [{"label": "TICKER", "pattern": "NVL"}, {"label": "ORG", "pattern": "Norvale Corp"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    assert entities(Annotator(nlp), "Norvale\nCorp (NVL) rose.") == [("Norvale\nCorp", "ORG"), ("NVL", "TICKER")]


def test_a_ruler_finds_its_phrase_in_a_later_piece_of_a_very_long_sentence():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PLAN", "pattern": "401(k)"}])
    assert entities(Annotator(nlp), "401(k) " + "and " * LONGEST_SENTENCE + "401(k) \ud800") == [("401(k)", "PLAN")] * 2


def test_a_ruler_that_agrees_with_the_model_keeps_its_entity_from_the_clean_up(nlp):
    text = "He joined the Ford Motor Company in Detroit."
    assert ("Ford Motor Company", "ORG") in entities(Annotator(nlp), text)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "the Ford Motor Company", "id": "F"}])
    assert entities(Annotator(nlp), text) == spacys_entities(nlp, text)


@pytest.mark.parametrize(
    ("pattern", "config"),
    [
        ([{"DEP": "dobj"}], {}),
        ([{"lemma": "mine"}], {}),
        ([{"POS": "NOUN", "MORPH": {"IS_SUPERSET": ["Number=Plur"]}}], {}),
        ([{"TAG": "NNS"}, {"IS_PUNCT": True, "OP": "!"}], {}),
        ([{"ENT_TYPE": "GPE"}], {"overwrite_ents": True}),
        ("mine", {"phrase_matcher_attr": "LEMMA"}),
    ],
)
def test_a_ruler_may_read_anything(nlp, pattern, config):
    nlp.add_pipe("entity_ruler", config=config).add_patterns([{"label": "MINE", "pattern": pattern}])
    text = "Maria Okafor sold mines in Lisbon."
    assert "MINE" in dict(spacys_entities(nlp, text)).values()
    assert entities(Annotator(nlp), text) == spacys_entities(nlp, text)


def test_a_ruler_that_reads_what_nothing_gives_is_named():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler", "objects").add_patterns([{"label": "X", "pattern": [{"DEP": "dobj"}]}])
    with pytest.raises(RelbootError, match=r"'objects' fails on .*parser"):
        entities(Annotator(nlp), "Ann sold it.")


def test_a_component_that_fails_is_named(nlp):
    nlp.add_pipe("broken")
    with pytest.raises(RelbootError, match=r"'broken' fails on .*no such table"):
        entities(Annotator(nlp), "Ann sold it.")


@pytest.mark.parametrize("name", ["drugs_undeclared", "drugs_declared"])
def test_a_component_sets_entities_whether_or_not_it_says_so(nlp, name):
    text = "Maria Okafor took zorvex."
    blank = spacy.blank("en")
    for pipeline in (nlp, blank):
        pipeline.add_pipe(name)
        assert ("zorvex", "DRUG") in spacys_entities(pipeline, text)
        assert entities(Annotator(pipeline), text) == spacys_entities(pipeline, text)
    assert isinstance(Annotator(nlp).parser, NetworkParser) == (name == "drugs_declared")
    with pytest.raises(RelbootError, match="has no"):
        syntax(Annotator(blank), text)


def test_a_label_that_a_component_makes_up_before_the_recogniser_is_not_forgotten():
    nlp = load_pipeline()
    nlp.add_pipe("named_by_word", before="ner")
    assert entities(Annotator(nlp), "She took zorvex.") == [("zorvex", "KIND_OF_ZORVEX")]
    assert "KIND_OF_ZORVEX" in nlp.pipe_labels["ner"]


def test_a_component_that_declares_nothing_sets_lemmas_and_no_filter_hides_them(nlp):
    nlp.add_pipe("snap_up")
    annotator, text = Annotator(nlp), "Acme snapped up Bolt."
    assert syntax(annotator, text) == spacys_syntax(nlp, text)
    assert syntax(annotator, text, Layer.TAGS)[1][1] == "acquire"
    assert annotator.surface_forms("acquire") is None


def test_span_groups_reach_a_later_component_or_are_said_to_be_lost(nlp, caplog):
    nlp.add_pipe("span_ruler").add_patterns([{"label": "DRUG", "pattern": "zorvex"}])
    assert entities(Annotator(nlp), "She took zorvex.") == []
    assert "'span_ruler' sets doc.spans" in caplog.text
    assert "annotate_ents" in caplog.text
    nlp.add_pipe("spans_to_entities")
    assert entities(Annotator(nlp), "She took zorvex.") == [("zorvex", "DRUG")]


def test_a_phrase_that_a_sentence_may_end_in_is_named(caplog):
    nlp = spacy.blank("en")
    phrases = ["St. Jude Medical", "Stop. The Band"]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": phrase} for phrase in phrases])
    entities(Annotator(nlp), "It rained.")
    assert [phrase in caplog.text for phrase in phrases] == [False, True]


@pytest.mark.parametrize(
    ("pattern", "attributes", "index", "is_fast"),
    [
        ([{"LOWER": "snapped"}, {"LOWER": "up"}], {"LEMMA": "acquire"}, 0, True),
        ([{"dep": "nsubj"}, {"TAG": {"REGEX": "^VB"}}, {}], {"lemma": "acquire", "TAG": "VBZ"}, -2, True),
        ([{"ORTH": "up"}, {"LOWER": "the", "OP": "?"}, {"IS_TITLE": True}], {"POS": "ADV", "DEP": "advmod"}, 0, False),
        ([{"LOWER": "snapped"}, {"LENGTH": 2}], {"LEMMA": "acquire"}, 0, False),
    ],
)
def test_attribute_patterns_of_several_tokens(nlp, pattern, attributes, index, is_fast):
    texts = ["Acme snapped up Bolt.", "The rope snapped", "up it went."]
    before = spacys_syntax(nlp, texts[0])
    with extra_attribute_rule(nlp, [pattern], attributes, index):
        annotator = Annotator(nlp)
        assert isinstance(annotator.parser, NetworkParser) == is_fast
        assert isinstance(annotator.recogniser, NetworkRecogniser)
        assert syntax(annotator, texts[0]) == spacys_syntax(nlp, texts[0]) != before
        batch = annotator.annotate([Sentence("", text) for text in texts], Layer.TAGS)
        stock = [token for text in texts for token in nlp(text)]
        assert [batch.words[lemma] for lemma in batch.tokens.lemma] == [token.lemma_ for token in stock]
        if "LEMMA" in attributes:
            assert annotator.surface_forms("acquire") >= {"snapped", "acquired"}
        elif "lemma" in attributes:
            assert annotator.surface_forms("acquire") is None  # Any verb may get it.


def values(*choices):
    one, some = st.sampled_from(choices), st.lists(st.sampled_from(choices), min_size=1, max_size=2)
    return one | st.fixed_dictionaries({}, optional={"IN": some, "NOT_IN": some, "REGEX": one}).filter(bool)


WORDS, TAGS, DEPS = ("saws", "Saws", "up"), ("NN", "NNS"), ("dobj", "prt")
TOKEN_TESTS = st.fixed_dictionaries(
    {}, optional={"LOWER": values(*WORDS), "ORTH": values(*WORDS), "TAG": values(*TAGS), "DEP": values(*DEPS)}
)
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "POS": st.sampled_from(["NOUN", "VERB"]),
        "LEMMA": st.sampled_from(["a", "b"]),
        "TAG": st.just("X"),
        "MORPH": st.sampled_from(["Number=Sing", "_"]),
    },
)


@given(
    rules=st.lists(st.tuples(st.lists(TOKEN_TESTS, min_size=1, max_size=3), SETTINGS, st.sampled_from([0, -1]))),
    sentences=st.lists(st.lists(st.tuples(*map(st.sampled_from, (WORDS, TAGS, DEPS))), min_size=1), min_size=1),
)
@settings(max_examples=60)
def test_the_fast_attribute_ruler_is_spacys(stock, rules, sentences):
    ruler, lemmatizer = AttributeRuler(stock.vocab), stock.get_pipe("lemmatizer")
    for pattern, attributes, index in [([{}], {"POS": "NOUN"}, 0), *rules]:
        ruler.add([pattern], attributes, index)
    assert morphology.is_supported(ruler)
    expected, bounds = [], [0]
    for words, tags, deps in (map(list, zip(*sentence, strict=True)) for sentence in sentences):
        doc = lemmatizer(ruler(Doc(stock.vocab, words, tags=tags, deps=deps, heads=[0] * len(words))))
        expected += [(token.lemma_, token.pos_, token.tag_) for token in doc]
        bounds.append(len(expected))
    words, tags, deps = zip(*(token for sentence in sentences for token in sentence), strict=True)
    shown = ModelInput([(w, "", True) for w in WORDS], np.array([*map(WORDS.index, words)]), np.array(bounds))
    found = morphology.Morphology(ruler, Lemmatiser(lemmatizer)).of(shown, tags, deps)
    assert list(zip(*found, strict=True)) == expected


@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
def test_merging_after_the_parser_loses_nothing_and_is_said(nlp, merger, caplog):
    text = "Maria Okafor sold the old mines in New York and took zorvex."
    before = syntax(Annotator(nlp), text)
    nlp.add_pipe(merger)
    nlp.add_pipe("drugs_undeclared")
    annotator = Annotator(nlp)
    assert syntax(annotator, text) == before
    assert entities(annotator, text) == [("Maria Okafor", "PER"), ("New York", "LOC"), ("zorvex", "DRUG")]
    assert caplog.text.count(f"{merger!r} merges tokens") == 1


def test_words_merged_before_the_parser_share_their_tokens_place(nlp):
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "BAND", "pattern": "Take That"}])
    nlp.add_pipe("merge_entities", after="entity_ruler")
    text = "Fans loved Take That."
    *same, merged, stop = spacys_syntax(nlp, text)
    assert syntax(Annotator(nlp), text) == [
        *same,
        ("Take", "Take", *merged[2:4], 1, "compound"),
        ("That", "That", *merged[2:4], merged[4] - 1, merged[5]),
        (*stop[:4], stop[4] - 1, stop[5]),
    ]


def test_a_word_that_a_component_splits_stays_in_the_tree(nlp):
    nlp.add_pipe("split_gimme", first=True)
    tokens = syntax(Annotator(nlp), "Please gimme the book.")
    assert [token[0] for token in tokens] == ["Please", "gimme", "the", "book", "."]
    assert [(token[0], token[5]) for token in tokens if not token[4]] == [("gimme", "ROOT")]


def test_the_fast_recogniser_gives_spacys_entities_in_a_whole_doc(nlp):
    text = "He met Ann\nLee in  New York.\n\nMicrosoft Corp\n\tBoeing Co said so. Paris\nLondon fell 5 pct on May 3."
    with nlp.select_pipes(disable="ner"):
        doc = nlp(text)
    found = Annotator(nlp).recogniser(doc).ents
    assert [(span.text, entity_type(span.label_)) for span in found] == spacys_entities(nlp, text) != []


class Capitals:
    labels = ("ORG", "TAG")

    def entities(self, shown, written):
        words = [word for forms in shown.sentences() for word, _, _ in forms]
        guessed = [(at - 1, at + 1, "ORG") for at, word in enumerate(words) if word.isupper()]
        marks = [(number, sentence.text.find("#")) for number, sentence in enumerate(written)]
        return Recognised(guessed, [(number, Entity(at, at + 4, "TAG")) for number, at in marks if at >= 0])


class FirstWordRules(Parser):
    def syntax(self, shown, *, parse):
        tokens = [(place, form[0]) for forms in shown.sentences() for place, form in enumerate(forms)]
        rows = [(word.upper(), "X", "XX", -place, "dep" if place else "ROOT") for place, word in tokens]
        return Syntax(*map(list, zip(*rows, strict=True)))


def test_another_recogniser_keeps_the_models_parser(nlp):
    annotator, text = Annotator(nlp, recogniser=Capitals()), "Ann Lee praised the WHO with #WHO today."
    assert entities(annotator, text) == [("WHO", "ORG"), ("#WHO", "TAG")]
    assert syntax(annotator, text) == syntax(Annotator(nlp), text)
    assert annotator.entity_types == {"ORG", "TAG"}


def test_another_parser_keeps_the_models_recogniser_and_goes_to_a_worker(nlp):
    annotator, text = pickle.loads(pickle.dumps(Annotator(parser=FirstWordRules()))), "Maria Okafor left"
    assert syntax(annotator, text)[2] == ("left", "LEFT", "X", "XX", -2, "dep")
    assert entities(annotator, text) == [("Maria Okafor", "PER")]
    assert annotator.surface_forms("left") is None


SENTENCES = [
    "Ann Lee joined Acme Corp in Reno on Monday.",
    "It rained.",
    "Shares of Bolt Inc, which Zorbquux bought for $5 million, fell.",
    "Who said so?",
]


def columns(annotator, texts):
    batch = annotator.annotate([Sentence("", text) for text in texts])
    labelled = [[batch.labels[label] for label in column] for column in batch.tokens[4:8]]
    return [*zip(*labelled, batch.tokens.head.tolist(), strict=True)]


def test_components_in_batches_give_what_the_kernels_give_and_what_they_give_alone(stock):
    stages = Stages(stock)
    by_components = Annotator(
        stock, recogniser=ComponentRecogniser(stock, stages, {}), parser=ComponentParser(stock, stages, {})
    )
    together = columns(by_components, SENTENCES * 20)
    assert together == [token for text in SENTENCES for token in columns(by_components, [text])] * 20
    assert together == columns(Annotator(stock), SENTENCES * 20)


@pytest.mark.parametrize(("width", "depth", "hidden"), [(32, 2, 64), (20, 3, 10)])
def test_word_vectors_and_a_shared_encoder_of_any_size_run_on_the_kernels(width, depth, hidden):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    for word in "Ann", "Acme", "rained", "fell", "bought":
        nlp.vocab.set_vector(word, np.random.default_rng(len(word)).normal(size=10).astype(np.float32))
    embed = {"@architectures": "spacy.MultiHashEmbed.v2", "width": width, "attrs": ["NORM", "SHAPE"], "rows": [50, 20]}
    encode = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": width, "depth": depth, "window_size": 1}
    encoder = {"embed": embed | {"include_static_vectors": True}, "encode": encode | {"maxout_pieces": 3}}
    nlp.add_pipe("tok2vec", config={"model": {"@architectures": "spacy.Tok2Vec.v2", **encoder}})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": width, "upstream": "*"}
    nlp.add_pipe("ner", config={"model": {"tok2vec": listener, "hidden_width": hidden}})
    marks = [[(0, 7, "PER"), (15, 24, "ORG")], [], [(10, 18, "ORG")], []]
    examples = [Example.from_dict(nlp.make_doc(t), {"entities": m}) for t, m in zip(SENTENCES, marks, strict=True)]
    optimiser = nlp.initialize(lambda: examples)
    for _ in range(25):
        nlp.update(examples, sgd=optimiser)

    fast, own = Annotator(nlp), Annotator(nlp, recogniser=ComponentRecogniser(nlp, Stages(nlp), {}))
    assert isinstance(fast.recogniser, NetworkRecogniser)
    assert entities(fast, SENTENCES[0])
    for text in *SENTENCES, "Acme bought Ann Lee a hat, and Zorb Corp fell.":
        assert entities(fast, text) == entities(own, text)
    batch = fast.tokenize([Sentence("", SENTENCES[2])])
    ((vectors, _),) = fast.recogniser._encoder.encode(fast.present(batch, Draft(batch).whole([0])))
    assert np.allclose(vectors[:, :width], nlp(SENTENCES[2]).tensor, atol=0.02)
    assert not vectors[:, width:].any()
