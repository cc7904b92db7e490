from itertools import islice, repeat

import pytest
import spacy
from spacy.tokens import Doc

from relboot import Extractor, Mention, RelbootError, RuleError, Rules
from relboot.text.model import load_pipeline

SOURCE = 'relation AT(org: @ORG, loc: @LOC);; based ==> AT @post-NE @LOC:loc "-based" @ORG:org;;'
TEXT = "It rained. Seattle-based Microsoft rose."
ARGS = {"org": Mention("Microsoft", 25, 34), "loc": Mention("Seattle", 11, 18)}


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
