import pytest

from hdsb.errors import BadValueError, FileError
from hdsb.intake.model import Card, model_words
from hdsb.intake.reader import reader_for
from hdsb.training.symptoms.corpus import prepare
from hdsb.training.symptoms.generated import generated_examples
from hdsb.training.symptoms.scores import score
from hdsb.training.symptoms.table import Example, read_examples
from hdsb.ward.site import Site


@pytest.mark.parametrize(
    "content",
    [
        'text,labels\n"hot, and coughing",Fever|Cough\nيكح,Cough\n',
        '\ufeffExport\r\n\r\nID;Symptoms;Text\r\n1;"Fever; Cough";hot, and coughing\r\n'
        ";;\r\n2;cough;يكح",
        "text\tlabel\t\n hot, and coughing \tFever | Cough\t\ntext\tlabel\t\nيكح\tCOUGH\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "texts.csv").write_text(content, "utf-8", newline="")
    assert read_examples(tmp_path / "texts.csv") == [
        Example("hot, and coughing", ("Fever", "Cough")),
        Example("يكح", ("Cough",)),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2", "header"),
        ("", "header"),
        ("text,labels\n", "no texts"),
        ("text,labels\nhot, coughing,Fever", "line 2 has more cells"),
        ("text,labels\nhot,Fever\ncold,", "line 3 has no label"),
        ('text,labels\n"hot,Fever\ncold,Chills', "quotes"),
        ("text,labels,split\nhot,Fever,tset", "line 2.*“tset”"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, content, cause):
    (tmp_path / "texts.csv").write_text(content, "utf-8")
    with pytest.raises(FileError, match=cause):
        read_examples(tmp_path / "texts.csv")


def test_cleaning_drops_signs_numbers_diacritics_elongation_and_if_asked_english():
    text = "صُدَااااع!! منذ ٣ أيـــام, Fever 39"
    card = Card(labels=(), trained_on="")
    assert model_words(text, card) == ["صداع", "مند", "ايام", "fever"]
    card = Card(labels=(), trained_on="", arabic_only=True, tokenizer="{}")
    assert model_words(text, card) == ["صداع", "منذ", "أيام"]


def test_duplicates_merge_rare_labels_go_and_the_rest_splits_eight_one_one():
    examples = [Example(f"text {n}", ("ab"[n % 2],)) for n in range(98)]
    examples += [Example("twice", (label,)) for label in "aab"] + [Example("odd", ("a", "rare"))]
    corpus = prepare(examples, str.split, least_texts=10, seed=0)
    assert (corpus.labels, corpus.dropped_labels) == (("a", "b"), 1)
    splits = corpus.train, corpus.validation, corpus.test
    assert [len(split) for split in splits] == [80, 10, 10]
    labels = {text.words: text.labels for split in splits for text in split}
    assert (len(labels), labels["twice",]) == (100, {"a": 1, "b": 0.5})
    with pytest.raises(BadValueError, match="least-texts"):
        prepare(examples, str.split, least_texts=60, seed=0)


def test_the_scores_follow_the_papers_example():
    # Two of three labels among five: precision@5 is 2/5 and recall@5 is 2/3.
    one = score([list("axbyz")], [set("abc")])
    assert one.precision == pytest.approx((1, 1 / 2, 2 / 3, 2 / 4, 2 / 5))
    assert one.recall == pytest.approx((1 / 3, 1 / 3, 2 / 3, 2 / 3, 2 / 3))
    three = score([list("axbyz")] * 3, [set("abc"), set("z"), set("q")])
    assert (three.hit_rate, three.groups) == (pytest.approx(2 / 3), {1: (0.5,), 3: (1, 1, 0)})


def test_generated_texts_cover_every_symptom_and_no_other_label():
    vocabulary = reader_for(Site()).vocabulary
    labels = {label for example in generated_examples(vocabulary, 0) for label in example.labels}
    assert labels == {n for n, term in vocabulary.tables.symptoms.items() if not term.stands_for}
