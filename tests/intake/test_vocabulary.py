import csv
from collections import Counter
from importlib import resources

import pytest

import hdsb
from hdsb.errors import FileError
from hdsb.intake.links import links_of
from hdsb.intake.reader import reader_for
from hdsb.intake.vocabulary import VARIETIES
from hdsb.intake.vocabulary_files import check_names
from hdsb.network import bundled_names
from hdsb.ward.site import Site
from tests.benchmarks import text as benchmark
from tests.test_docs import blocks


@pytest.fixture
def reader():
    return reader_for(Site())


@pytest.fixture
def add_words(home):
    def write(content):
        home.mkdir(exist_ok=True)
        (home / "site.toml").write_text('vocabulary = "words.toml"', "utf-8")
        (home / "words.toml").write_text(content, "utf-8-sig", newline="\r\n")

    return write


def test_there_are_over_300_coded_symptoms_in_both_languages(reader):
    vocabulary = reader.vocabulary
    check_names(vocabulary)
    symptoms = {n: t for n, t in vocabulary.tables.symptoms.items() if not t.stands_for}
    assert len(symptoms) > 300
    assert [n for n, t in symptoms.items() if not (t.made_of or (t.en and t.ar))] == []
    assert all(sum(bool(getattr(t, v)) for t in symptoms.values()) > 20 for v in VARIETIES)


def test_every_wording_is_read_as_its_own_symptom(reader):
    misread = [
        (name, wording)
        for name, term in reader.vocabulary.tables.symptoms.items()
        for wording in term.wordings()
        if not term.stands_for
        and name
        not in {m.term for m in reader.read(wording.strip("! ").replace("#", "5")).mentions}
    ]
    assert misread == []


@pytest.mark.parametrize("name", bundled_names())
def test_every_finding_of_a_bundled_network_has_words(reader, name):
    network = hdsb.load(name)
    links = links_of(network, reader)
    assert [n.label for n in network.nodes.values() if n.observable and not links.knows(n)] == []


def test_the_bundled_model_is_small():
    assert len((resources.files("hdsb_resources") / "symptoms.onnx").read_bytes()) < 15_000_000


def test_a_site_adds_wordings_symptoms_and_cues(add_words):
    add_words(
        '[symptoms.headache]\nen = ["sair heid"]\n'
        '[symptoms."Koplik spots"]\nicd10 = "B05.9"\nen = "koplik|kopliks spots"\n'
        'ar = "بقع كوبليك، علامة كوبليك"\n[cues.denial]\nen = "nae"\n'
    )
    found = hdsb.find_symptoms("A sair heid, علامة كوبليك, nae cough. Head pain")
    assert [(s.icd10, s.present) for s in found if s.span] == [
        ("R51", True),
        ("B05.9", True),
        ("R05", False),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[symptoms.Hedache]\nen = "x"', "needs its icd10"),
        ('[symptoms.New]\nicd10 = "5"', "“New”.*icd10"),
        ('[symptoms.Cough]\nenglish = "x"', "“Cough”.*english"),
        ('[symptoms.Cough]\nis_a = "Feverr"', "Did you mean “Fever”"),
        ('[symptoms.Cough]\nmade_of = "pain + wing"', "“wing”"),
        ('[symptom.Cough]\nen = "x"', "unknown field `symptom`"),
        ('[cues.nope]\nen = "x"', "“nope” is not one of"),
        ('[measures.Urate]\nen = "urate"', "needs units"),
        ("symptoms = 3", "Expected `object`"),
        ("[symptoms", "line 1|end of document"),
    ],
)
def test_a_fault_in_a_sites_vocabulary_is_named(add_words, content, cause):
    add_words(content)
    with pytest.raises(FileError, match=f"words.toml.*({cause})"):
        hdsb.find_symptoms("cough")


def test_every_symptom_code_of_chapter_r_has_a_real_category(shared, reader):
    with (shared / "data/text/icd10cm_chapter_r.csv").open(encoding="utf-8") as file:
        real = {row["code"] for row in csv.DictReader(file)}
    codes = {term.icd10[:3] for term in reader.vocabulary.tables.symptoms.values()}
    assert {code for code in codes if code[0] == "R"} <= real


def test_the_published_figures_hold(shared):
    folder = shared / "data/text"
    counts = {
        name: sum(map(benchmark.tally, benchmark.rows_of(folder, name)), Counter())
        for name in benchmark.SETS
    }
    for name, f1, top in (("english_notes", 0.85, 0.95), ("arabic_aramed", 0.75, 0.85)):
        assert benchmark.f1(counts[name]) >= f1
        assert counts[name]["top"] >= top * counts[name]["texts"]
    whole = sum(counts.values(), Counter())
    assert whole["affirmed"] <= 0.02 * whole["denied"]
    negation = sum(map(benchmark.negation_tally, benchmark.negation_rows(folder)), Counter())
    assert benchmark.f1(negation) >= 0.95


def test_the_manuals_examples_work(add_words):
    exec(blocks("docs/text.md", "python")[0], {})
    add_words(blocks("docs/vocabulary.md", "toml")[0])
    assert hdsb.find_symptoms("nae kopliks spots")[0].present is False
