import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from relboot.english.spelling import fold
from relboot.support.errors import RelbootError
from relboot.text import lemmatiser
from relboot.text.annotator import Annotator
from relboot.text.batch import ASIDE, ENTITY_START, NOUN_GROUP, Layer, Role
from relboot.text.components import ComponentParser, ComponentRecogniser, pinned_doc
from relboot.text.doc_content import DocCopier
from relboot.text.draft import Draft
from relboot.text.model import load_pipeline
from relboot.text.network import encoder, features, morphology
from relboot.text.network.predictor import NetworkParser, NetworkRecogniser
from relboot.text.passage import Entity, ParsedToken, Sentence
from relboot.text.segment import tokenizer
from relboot.text.spacy_doc import from_docs
from relboot.text.stages import Stages

TEXTS = [
    "Norvale Corp <NVL> said it hired Maria Okafor, who ran Bexley Foods in Dayton, Ohio, until Jan. 5.",
    "The Albany, N.Y.-based lender can't say whether its shares will rise by 4.5% or fall.",
    "What did the auditors who visited Lisbon last week talk about?",
    "A report was published on Tuesday that criticised the ministers' plans for better, cheaper ferries.",
    "<Quill Holdings Ltd> bought two mines, and the women running them were told they'd keep their jobs.",
    "Yes",
    "She’s leaving Zürich because the leaves are falling and the geese flew south.",
    "PROFITS UP AT HARBOUR BANK",
    "He has sold more cars this year than anyone expected, Mr. Tanaka said, adding: “We won't stop.”",
]
SENTENCES = [Sentence("d", text) for text in TEXTS]
PARSED = Sentence(
    "c",
    "Ann met Bob",
    entities=(Entity(0, 3, "PERSON"),),
    tokens=(
        ParsedToken(0, 3, "Ann", "PROPN", "NNP", 1, "nsubj"),
        ParsedToken(4, 7, "meet", "VERB", "VBD", 1, "root"),
        ParsedToken(8, 11, "Bob", "PROPN", "NNP", 1, "obj"),
    ),
)
MIXED = [*SENTENCES, PARSED, Sentence("e", "Oslo/Acme <ACM> hired Li.", entities=(Entity(0, 4, "GPE"),))]


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline()


@pytest.fixture(scope="module")
def annotator(nlp):
    return Annotator(nlp)


@pytest.fixture(scope="module")
def plain(nlp):
    stages = Stages(nlp)
    return Annotator(nlp, recogniser=ComponentRecogniser(nlp, stages, {}), parser=ComponentParser(nlp, stages, {}))


def column(batch, name):
    strings = batch.words if name in ("word", "lemma") else batch.labels
    values = getattr(batch.tokens, name).tolist()
    return values if name in ("start", "end", "head", "flags") else [strings[value] for value in values]


def described(batch):
    rows = list(zip(*(column(batch, name) for name in batch.tokens._fields), strict=True))
    links = list(zip(*(values.tolist() for values in batch.links[1:]), strict=True))
    return [
        (rows[first:last], links[low:high])
        for (first, last), (low, high) in zip(pairwise(batch.bounds), pairwise(batch.links.bounds), strict=True)
    ]


def entities(batch):
    found = []
    for word, label, flags in zip(*(column(batch, name) for name in ("word", "entity", "flags")), strict=True):
        if flags & ENTITY_START:
            found.append((word, label))
        elif label:
            found[-1] = (f"{found[-1][0]} {word}", label)
    return found


def links(batch):
    words = column(batch, "word")
    return {(words[head], Role(role), words[dependent]) for head, role, dependent in described(batch)[0][1]}


def shown(annotator, sentences):
    batch = annotator.tokenize(sentences)
    return annotator.present(batch, Draft(batch).without_asides(range(len(batch))))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("N.Y.-based", "N.Y. - based"),
        ("Seattle‑based", "Seattle - based"),
        ("Corp<ACM>, Inc.(ACM.N)", "Corp < ACM > , Inc. ( ACM.N )"),
        ("one\r\n  two\x03three\u200b\xa0four", "one two three four"),
        ("fell -3.5 points", "fell -3.5 points"),
        ("can't", "ca n't"),
        ('said:"No"--Lee', 'said : " No " -- Lee'),
    ],
)
def test_tokens(annotator, text, words):
    assert column(annotator.tokenize([Sentence("", text)]), "word") == words.split()


@given(st.lists(st.text(st.characters() | st.sampled_from(" .-'<>aA\n"), min_size=1, max_size=30), max_size=4))
@settings(max_examples=60)
def test_any_text_gives_tokens_that_are_slices_of_it(annotator, texts):
    batch = annotator.annotate([Sentence("", text) for text in texts])
    for text, (rows, _) in zip(texts, described(batch), strict=True):
        assert rows
        for start, end, word, lemma, *_ in rows:
            assert word == text[start:end] or "\ufffd" in word
            assert word.split() == [word]
            assert lemma.split() == [lemma]


def test_huge_words_and_sentences(annotator):
    texts = ["a" * 200_000, "(" * 3000 + "x" + "!?" * 1500, "." * 100_000, "dogs chase cats and " * 1200 + "mice"]
    batch = annotator.annotate([Sentence("", text) for text in texts])
    assert np.diff(batch.bounds).tolist() == [1, 6001, 1, 4801]


def test_given_entities_force_boundaries_and_stand_as_they_are(annotator):
    given = (Entity(4, 14, "org"), Entity(0, 4, "GPE"), Entity(4, 9, "PER"))
    batch = annotator.annotate([Sentence("", "Osloville Co's <OC> boss is Ann Lee.", entities=given)])
    assert entities(batch) == [("Oslo", "LOC"), ("ville Co 's", "ORG")]
    assert not any(batch.tokens.flags & ASIDE)


def test_an_aside_changes_nothing_around_it(annotator):
    with_aside = annotator.annotate([Sentence("", "The Norvale Corp <NVL> chairman hired Maria Okafor.")])
    without = annotator.annotate([Sentence("", "The Norvale Corp chairman hired Maria Okafor.")])
    assert links(with_aside) == links(without) >= {("hired", Role.Subject, "chairman")}
    assert entities(with_aside) == entities(without)
    assert column(with_aside, "dep")[3:6] == ["aside"] * 3
    assert column(with_aside, "head")[3:6] == [-1, -2, -3]
    assert column(with_aside, "flags")[3:6] == [ASIDE | NOUN_GROUP] * 3


@given(
    st.text("abkmNo08é", min_size=1, max_size=3) | st.sampled_from(["Mr", "cannot", "Jan"]),
    st.sampled_from(".,;:!?'%-"),
)
@settings(max_examples=300)
def test_a_mark_comes_off_a_word_as_the_models_tokenizer_has_it(nlp, annotator, word, mark):
    assert annotator._tokenizer._split_part(word + mark) == [token.text for token in nlp.make_doc(word + mark)]


def test_an_opening_aside_hangs_on_the_next_token(annotator):
    batch = annotator.annotate(SENTENCES[3:5]).select([1])
    assert (batch.tokens.head[0], batch.tokens.flags[0]) == (1, ASIDE)


@pytest.mark.parametrize("path", ["annotator", "plain"])
@given(
    chosen=st.lists(st.integers(0, len(MIXED) - 1), max_size=4),
    steps=st.permutations([Layer.ENTITIES, Layer.TAGS, Layer.PARSE]),
)
@settings(max_examples=8)
def test_a_result_depends_on_neither_batch_nor_order_of_layers(annotator, plain, path, chosen, steps):
    annotator = {"annotator": annotator, "plain": plain}[path]
    whole = described(annotator.annotate(MIXED))
    batch = annotator.add(annotator.tokenize(MIXED), steps[0]).select(chosen)
    for layer in steps[1:]:
        batch = annotator.add(batch, layer)
    assert batch.layers == Layer.ALL
    assert described(batch) == [whole[index] for index in chosen]


def test_threads_may_share_an_annotator(annotator):
    with ThreadPoolExecutor(3) as pool:
        results = list(map(described, pool.map(annotator.annotate, [SENTENCES * 20] * 6)))
    assert results == [described(annotator.annotate(SENTENCES)) * 20] * 6


def test_the_network_gives_spacys_labels(nlp, annotator):
    assert (type(annotator.recogniser), type(annotator.parser)) == (NetworkRecogniser, NetworkParser)
    texts = [text.replace("’", "'") for text in TEXTS] + ["Let's say there is a cat, and it ain't gonna go."]
    words = " ".join(texts).split()
    random = np.random.default_rng(0)  # Shuffled words take the parser down its rarer paths.
    salad = [Sentence("", " ".join(random.choice(words, size))) for size in range(1, 50)]
    inputs = shown(annotator, [Sentence("", text) for text in texts] + salad)
    docs = [nlp(pinned_doc(nlp, forms)) for forms in inputs.sentences()]
    stock = [(t.lemma_, t.pos_, t.tag_, t.head.i - t.i, t.dep_) for doc in docs for t in doc]
    for ours, theirs in zip(zip(*annotator.parser.syntax(inputs, parse=True), strict=True), stock, strict=True):
        assert ours == theirs or (ours[1:] == theirs[1:] and ours[1] == "AUX" and ours[2].startswith("VB"))
    assert annotator.recogniser.entities(inputs, []).guessed == [
        (first + span.start, first + span.end, span.label_)
        for first, doc in zip(inputs.bounds, docs, strict=False)
        for span in doc.ents
    ]


def test_the_model_is_shown_the_norms_of_its_own_tokenizer(nlp, annotator):
    text = "I can't go to Calif. in Jan., but they'd say it's Ann's colour."
    (forms,) = shown(annotator, [Sentence("", text)]).sentences()
    ours, stock = pinned_doc(nlp, forms), nlp.make_doc(text)
    assert [(token.norm_, token.whitespace_) for token in ours] == [(token.norm_, token.whitespace_) for token in stock]


def test_lemmas_and_parts_of_speech_without_a_parse(annotator):
    batch = annotator.annotate([Sentence("", "She’s sure it is true that he has two mice and won't go.")], Layer.TAGS)
    assert " ".join(column(batch, "lemma")) == "she be sure it be true that he have two mouse and will not go ."
    assert column(batch, "pos")[-4:] == ["AUX", "PART", "VERB", "PUNCT"]
    assert dict(zip(column(batch, "word"), column(batch, "pos"), strict=True))["has"] == "VERB"


def test_a_verb_that_serves_as_an_auxiliary_keeps_its_lemma(annotator, plain):
    for each in (annotator, plain):
        batch = each.annotate([Sentence("", "Having left, he became known as Red.")])
        assert [(column(batch, "lemma")[at], column(batch, "pos")[at]) for at in (0, 4)] == [
            ("have", "AUX"),
            ("become", "AUX"),
        ]


def test_memory_is_bounded_and_forgetting_changes_nothing(nlp, annotator, monkeypatch):
    expected = described(annotator.annotate(SENTENCES))
    monkeypatch.setattr(tokenizer, "_REMEMBERED_CHUNKS", 400)
    monkeypatch.setattr(encoder, "_REMEMBERED_FORMS", 400)
    monkeypatch.setattr(morphology, "_REMEMBERED_WORDS", 400)
    monkeypatch.setattr(features, "_REMEMBERED_WORDS", 400)
    monkeypatch.setattr(lemmatiser, "_REMEMBERED_WORDS", 400)
    forgetful, strings = Annotator(nlp), len(nlp.vocab.strings)
    for turn in range(4):
        forgetful.annotate([Sentence("", f"Firm{turn}x{number} grew.") for number in range(300)])
        assert described(forgetful.annotate(SENTENCES)) == expected
    assert len(nlp.vocab.strings) == strings


def test_surface_forms_miss_no_word(annotator, plain):
    for batch in (annotator.annotate(SENTENCES), plain.annotate(SENTENCES)):
        for word, lemma in zip(column(batch, "word"), column(batch, "lemma"), strict=True):
            assert fold(word) in annotator.surface_forms(fold(lemma))
    assert annotator.surface_forms("be") >= {"is", "were", "'s", "being"}
    assert annotator.surface_forms("resign") >= {"resign", "resigns", "resigned", "resigning"}
    assert annotator.surface_forms("nothing") is None  # The ruler gives it by a regex.


def test_a_trained_lemmatiser_cannot_be_inverted():
    nlp = spacy.blank("en")
    nlp.add_pipe("trainable_lemmatizer")
    assert Annotator(nlp).surface_forms("go") is None


def test_parsed_input_needs_no_model():
    script = f"""
import sys
from relboot.text.annotator import Annotator
from relboot.text.passage import *
batch = Annotator("no such model").annotate([{PARSED!r}])
print(batch.words[batch.tokens.lemma[1]], "spacy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "meet False\n"


def test_parsed_input_keeps_its_annotation(annotator):
    batch = annotator.annotate([PARSED])
    assert links(batch) == {("met", Role.Subject, "Ann"), ("met", Role.Object, "Bob")}
    assert entities(batch) == [("Ann", "PER")]


def bare(sentence, **missing):
    return replace(sentence, tokens=tuple(token._replace(**missing) for token in sentence.tokens))


@pytest.mark.parametrize("missing", [{"lemma": ""}, {"lemma": "", "pos": "", "tag": ""}, {"pos": "", "tag": ""}])
def test_the_model_gives_parsed_input_the_lemmas_and_tags_that_it_lacks(annotator, missing):
    batch = annotator.annotate([PARSED, SENTENCES[0], bare(PARSED, **missing)])
    assert described(batch)[2] == described(batch)[0]


def test_a_lemma_follows_the_part_of_speech_that_the_input_gives(annotator):
    def lemma(pos):
        tokens = (ParsedToken(0, 3, "THE", "DET", "", 1, "det"), ParsedToken(4, 10, "", pos, "", 1, "root"))
        return column(annotator.annotate([Sentence("", "The leaves", tokens=tokens)]), "lemma")

    assert (lemma("NOUN"), lemma("PROPN")) == (["THE", "leave"], ["THE", "leaves"])


def test_without_a_lemmatiser_a_word_is_its_own_lemma():
    assert column(Annotator(spacy.blank("en")).annotate([bare(PARSED, lemma="")]), "lemma") == ["Ann", "met", "Bob"]


def test_a_blank_pipeline_with_a_ruler(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "drug", "pattern": "zorvex"}])
    nlp.to_disk(tmp_path)
    annotator = Annotator(str(tmp_path))
    assert annotator.entity_types == Annotator(nlp).entity_types == {"DRUG"}
    batch = annotator.annotate([Sentence("", "Take zorvex daily.")], Layer.ENTITIES)
    assert entities(batch) == [("zorvex", "DRUG")]
    with pytest.raises(RelbootError, match="has no tagger"):
        annotator.add(batch, Layer.TAGS)


def test_identity_and_types_without_loading(annotator):
    unloaded = Annotator()
    assert unloaded.identity == annotator.identity
    assert unloaded.identity.startswith("en_core_web_sm-3.8")
    assert unloaded.entity_types == annotator.entity_types >= {"PER", "ORG", "LOC", "DATE"}
    assert "nlp" not in vars(unloaded)


def test_from_an_annotated_doc(nlp):
    doc = nlp("It rained.\n\nMicrosoft hired\nMaria Okafor.")
    batch = from_docs([DocCopier().copy(doc, "d")])
    assert batch.layers == Layer.ALL
    assert batch.sentences[1] == Sentence("d", "Microsoft hired\nMaria Okafor.", 12)
    assert entities(batch) == [("Microsoft", "ORG"), ("Maria Okafor", "PER")]
    assert links(batch.select([1])) >= {("hired", Role.Subject, "Microsoft"), ("hired", Role.Object, "Okafor")}


@pytest.mark.parametrize("text", ["It rained. Microsoft hired Maria Okafor.", " \n", ""])
def test_from_a_bare_doc(nlp, annotator, text):
    batch = from_docs([DocCopier().copy(nlp.make_doc(text))])
    assert len(batch) == text.count(".")
    assert described(annotator.add(batch, Layer.ALL)) == described(annotator.annotate(batch.sentences))
