import datetime
import json
import multiprocessing
import pickle
import subprocess
import sys
from functools import partial
from itertools import islice, repeat

import msgspec
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from relboot import Extractor, Fact, Mention, RelbootError, RuleError, Rules
from relboot.text.model import load_pipeline

SOURCE = 'relation AT(org: @ORG, loc: @LOC);; based ==> AT @post-NE @LOC:loc "-based" @ORG:org;;'
TEXT = "It rained. Seattle-based Microsoft rose."
ARGS = {"org": Mention("Microsoft", 25, 34, "Microsoft"), "loc": Mention("Seattle", 11, 18, "Seattle")}


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline()


@pytest.fixture
def extractor(nlp):
    return Extractor(Rules.compile(SOURCE), nlp)


def test_strings_records_and_docs_mix_and_keep_their_order(extractor, nlp):
    facts = list(extractor.pipe([TEXT, nlp(TEXT), "", nlp(""), {"id": "mine", "text": TEXT}, nlp.make_doc(TEXT)]))
    assert [(fact.doc, fact.args, fact.sentence_start) for fact in facts] == [
        (doc, ARGS, 11) for doc in ("0", "1", "mine", "5")
    ]


def test_an_endless_iterable_is_read_lazily(extractor):
    assert len(list(islice(extractor.pipe(repeat(TEXT + " It was dull." * 500)), 3))) == 3


def test_callbacks_go_by_relation_or_by_rule(extractor):
    heard = []
    extractor.on("AT", heard.append)
    extractor.on("rules.based", heard.append)
    assert extractor.extract(TEXT) * 2 == heard != []
    with pytest.raises(ValueError, match=r"rules\.based"):
        extractor.on("rules.baesd", heard.append)


def test_faults_are_raised_with_their_cause(extractor):
    with pytest.raises(RuleError, match="unknown relation"):
        Rules.compile('r ==> AT @pre-NE "x";;')
    with pytest.raises(RelbootError, match="text 0"):
        extractor.extract({"text": "short", "entities": [{"start": 0, "end": 99, "label": "ORG"}]})
    with pytest.raises(TypeError, match="extract"):
        list(extractor.pipe(TEXT))


def test_the_component_works_after_a_parser(tmp_path):
    (tmp_path / "at.rspec").write_text(SOURCE)
    nlp = load_pipeline()
    nlp.add_pipe("relboot", name="facts", config={"rules": str(tmp_path / "at.rspec")})
    try:
        doc = nlp(TEXT)
    finally:
        nlp.remove_pipe("facts")
    assert [fact.args for fact in doc._.facts] == [ARGS]
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.facts == doc._.facts


def test_a_saved_pipeline_with_only_an_entity_ruler_holds_its_rules(tmp_path):
    (tmp_path / "at.rspec").write_text(SOURCE)
    nlp = spacy.blank("en")
    names = {"Seattle": "GPE", "Microsoft": "ORG"}
    nlp.add_pipe("entity_ruler").add_patterns([{"pattern": name, "label": label} for name, label in names.items()])
    nlp.to_disk(tmp_path / "plain")
    nlp.add_pipe("relboot", config={"rules": [str(tmp_path / "at.rspec")]})
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "at.rspec").unlink()
    assert [fact.args for fact in spacy.load(tmp_path / "model")(TEXT)._.facts] == [ARGS]
    assert [fact.args for fact in Extractor(Rules.compile(SOURCE), tmp_path / "plain").extract(TEXT)] == [ARGS]


BUYS = """relation BUYS(buyer: @ORG, target: @ORG, when?: @DATE);;
buys ==> BUYS @post-NE @ORG:buyer _{0,2} "acquire" @ORG:target @DATE:when?;;"""
DEALS = "Acme Corp acquired Bolt Inc yesterday. It will acquire Cog Inc. Dray Corp failed to acquire Elm Inc."


def targets(facts):
    return [(fact.args["target"].text.rstrip("."), fact.status) for fact in facts]


@pytest.fixture
def with_component(nlp, tmp_path):
    def add(source=SOURCE, **settings):
        (tmp_path / "rules.rspec").write_text(source)
        return nlp.add_pipe("relboot", config={"rules": str(tmp_path / "rules.rspec"), **settings})

    yield add
    nlp.remove_pipe("relboot")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [("Bolt Inc", "stated"), ("Cog Inc", "planned")]),
        ({"status": "Denied, planned"}, [("Cog Inc", "planned"), ("Elm Inc", "denied")]),
        ({"status": ["stated"]}, [("Bolt Inc", "stated")]),
        ({"status": "all", "names_only": True}, [("Bolt Inc", "stated"), ("Elm Inc", "denied")]),
    ],
)
def test_statuses_and_names_only_for_text_and_for_the_component(nlp, with_component, settings, expected):
    assert targets(Extractor(Rules.compile(BUYS), nlp, **settings).extract(DEALS)) == expected
    with_component(BUYS, **settings)
    assert targets(nlp(DEALS)._.facts) == expected


def test_an_unknown_status_is_refused():
    with pytest.raises(ValueError, match="'sure' is no status; choose from stated"):
        Extractor(Rules.compile(SOURCE), status="sure")


@pytest.mark.parametrize("date", ["1998-03-05", datetime.date(1998, 3, 5)])
def test_the_date_of_a_record_or_of_a_doc(nlp, with_component, date):
    extractor = with_component(BUYS, date_field="sent").extractor
    doc = nlp.make_doc(DEALS)
    doc.user_data["sent"] = date
    found = [extractor.extract({"text": DEALS, "sent": date}), nlp(doc)._.facts, extractor.extract(DEALS)]
    assert [facts[0].args["when"].value for facts in found] == ["1998-03-04", "1998-03-04", None]


def test_each_text_is_a_document_of_its_own(nlp):
    extractor = Extractor(Rules.compile(BUYS), nlp)
    first, second = "Acme Corp grew.", " " * 20 + "It acquired Cog Inc."
    assert [fact.args["buyer"].name for fact in extractor.extract(nlp(first + second))] == ["Acme Corp"]
    assert list(extractor.pipe([{"id": "d", "text": first}, {"id": "d", "text": second}])) == []
    assert list(extractor.pipe([nlp(first), nlp(second)])) == []


def test_docs_of_any_kinds_give_together_what_each_gives_alone(nlp):
    extractor = Extractor(Rules.compile(BUYS), nlp)
    texts = [
        "Acme Corp grew. It acquired Cog Inc.",
        "Bolt Inc[1] acquired Zed Corp.",
        " ",
        "Owl Corp acquired Elk Inc.",
    ]
    foreign = list(DocBin(docs=nlp.pipe(texts)).get_docs(spacy.blank("en").vocab))
    docs = [*nlp.pipe(texts), *foreign, *map(nlp.make_doc, texts), by_hand(nlp(texts[3])), *nlp.pipe(texts)]
    alone = [
        msgspec.structs.replace(fact, doc=str(at)) for at, doc in enumerate(docs) for fact in extractor.extract(doc)
    ]
    assert len(alone) >= 9
    assert list(extractor.pipe(docs)) == alone


def test_a_doc_may_change_once_the_next_is_asked_for(extractor, nlp):
    def docs():
        yield (doc := nlp(TEXT))
        doc.set_ents([Span(doc, 3, 4, "DATE")], default="unmodified")
        yield doc

    assert [(fact.doc, fact.args) for fact in extractor.pipe(docs())] == [("0", ARGS)]


def test_endless_docs_are_read_lazily(extractor, nlp):
    assert len(list(islice(extractor.pipe(repeat(nlp(TEXT + " It was dull." * 50))), 3))) == 3


def by_hand(doc):
    doc.set_ents([Span(doc, 0, 3, "ORG")], default="unmodified")
    return doc


@pytest.mark.parametrize("how", ["bare", "annotated", "ruler"])
def test_entities_that_a_user_set_on_a_doc_stand_as_they_are(nlp, how):
    text = "The Mr. Voss acquired Bolt Inc's"  # Left to itself, the clean-up makes a person of it.
    extractor = Extractor(Rules.compile("relation FIRM(org: @ORG);; any ==> FIRM @post-NE @ORG:org;;"), nlp)
    if how == "ruler":
        own = load_pipeline()
        own.add_pipe("entity_ruler", before="ner").add_patterns([{"label": "ORG", "pattern": "The Mr. Voss"}])
        doc, extractor = own(text), Extractor(extractor.rules, own)
    else:
        doc = by_hand(nlp.make_doc(text) if how == "bare" else nlp(text))
    found = [fact.args["org"].text for fact in extractor.extract(doc)]
    assert found == ["The Mr. Voss", "Bolt Inc"]


def test_a_used_component_goes_to_spawned_processes_with_its_callbacks(nlp, with_component, monkeypatch, capfd):
    extractor = with_component().extractor
    extractor.on("AT", partial(print, "heard", flush=True))
    expected = nlp(TEXT)._.facts
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    assert [doc._.facts for doc in nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)] == [expected] * 2 != [[], []]
    assert capfd.readouterr().out.count("heard") == 3


def test_a_copy_has_the_callbacks_that_can_be_pickled(capsys):
    extractor = Extractor(Rules.compile(SOURCE))
    extractor.on("AT", partial(print, "heard"))
    extractor.on("AT", partial(Extractor.__eq__, extractor))
    extractor.on("AT", lambda fact: print("lost"))
    with pytest.warns(RuntimeWarning, match="will not call.*lambda"):
        copy = pickle.loads(pickle.dumps(extractor))
    (fact,) = copy.extract(TEXT)
    assert capsys.readouterr().out == f"heard {fact}\n"


def test_a_doc_that_the_first_release_stored_gives_its_facts(nlp):
    args = {"org": {"text": "Acme", "start": 0, "end": 4}}
    record = {"doc": "0", "relation": "FIRM", "args": args, "fields": {}, "sentence": "Acme", "sentence_start": 0}
    stored = Doc(
        nlp.vocab, ["Acme"], user_data={"relboot.facts": [record | {"source": "rule", "rules": [], "score": 1.0}]}
    )
    (fact,) = Doc(nlp.vocab).from_bytes(stored.to_bytes())._.facts
    assert (fact.args, fact.status) == ({"org": Mention("Acme", 0, 4)}, "stated")


def test_facts_survive_json_and_a_doc_bin_in_another_process(nlp, with_component, tmp_path):
    extractor = with_component(BUYS, date_field="sent").extractor
    doc = nlp.make_doc(DEALS)
    doc.user_data["sent"] = "1998-03-05"
    doc = nlp(doc)
    facts = extractor.extract(doc)
    assert facts == doc._.facts != []
    assert msgspec.convert(msgspec.to_builtins(doc._.facts), list[Fact]) == facts

    stored = json.dumps(doc.to_json(underscore=["facts"]))
    assert Doc(nlp.vocab).from_json(json.loads(stored))._.facts == facts
    assert pickle.loads(pickle.dumps(doc._.facts)) == facts

    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    script = """
import sys, spacy
(doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank("en").vocab)
print(doc._.facts)
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "docs.spacy"], text=True) == f"{facts}\n"
