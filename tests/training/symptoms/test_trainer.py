import json
import random
import sys
from dataclasses import replace

import pytest
import torch

import hdsb
from hdsb.intake.model import Card, SymptomModel, encoder_of
from hdsb.training.symptoms.classifier import Classifier
from hdsb.training.symptoms.embeddings import WordVectors
from hdsb.training.symptoms.export import as_onnx
from hdsb.training.symptoms.settings import Settings
from hdsb.training.symptoms.table import Example
from hdsb.training.symptoms.trainer import train

SIGNS = {"R05": "hoast", "headache": "nogginache", "Glumness": "زعلان"}
FILLERS = ["today", "really", "again", "doctor", "اليوم", "والله"]


def toy_examples():
    chance, examples = random.Random(0), []
    for _ in range(400):
        labels = chance.sample(sorted(SIGNS), chance.randint(1, 2))
        words = [*map(SIGNS.get, labels), *chance.sample(FILLERS, 3)]
        examples.append(Example(" ".join(chance.sample(words, len(words))), tuple(labels)))
    return examples


def test_the_command_learns_a_toy_task_and_the_site_uses_the_model(hdsb_command, home):
    home.mkdir()
    rows = (f"{example.text},{'|'.join(example.labels)}" for example in toy_examples())
    (home / "texts.csv").write_text("\n".join(("text,labels", *rows)), "utf-8")
    (home / "m.onnx").touch()
    options = "--dimensions", 16, "--units", 16, "--epochs", 25, "--json", "--force"
    status, out, _ = hdsb_command(
        "train", "symptoms", home / "texts.csv", "-o", home / "m.onnx", *options
    )
    assert status == 0
    assert json.loads(out)["test"]["precision"][0] > 0.95
    (home / "site.toml").write_text('symptom_model = "m.onnx"', "utf-8")
    best = [hdsb.find_symptoms(f"today {word} again")[0] for word in SIGNS.values()]
    assert [(s.label, s.icd10, s.span) for s in best] == [
        ("Cough", "R05", None),
        ("Headache", "R51", None),
        ("Glumness", "", None),
    ]


def test_a_missing_library_is_one_line(hdsb_command, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    status, _, error = hdsb_command(
        "train", "symptoms", "-o", tmp_path / "m.onnx", "--embedding", "bert"
    )
    assert (status, "needs transformers" in error, error.count("\n")) == (2, True, 1)


def test_the_exported_model_agrees_with_pytorch_at_any_length(tmp_path):
    card = Card(labels=("a", "b", "c"), trained_on="", words=("one", "two"), buckets=50)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        embedding = WordVectors(torch.randn(2, 8), card.buckets)
        model = Classifier(embedding, 8, 5, 3).eval()

    def ids(words):
        return torch.from_numpy(encoder_of(card)(words))

    (tmp_path / "m.onnx").write_bytes(as_onnx(embedding, model, card, ids(["a", "b", "c"])))
    exported = SymptomModel(tmp_path / "m.onnx")
    for words in (["two"], ["one", "strange", "two"] * 16):
        expected = model(ids(words)[None]).sigmoid()[0].tolist()
        assert exported.probabilities(words) == pytest.approx(expected, abs=1e-5)


def test_a_frozen_bert_from_a_folder_is_exported_with_its_tokenizer(tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *SIGNS.values(), *FILLERS]
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(tmp_path)
    shape = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        BertModel(BertConfig(vocab_size=len(words), hidden_size=32, **shape)).save_pretrained(
            tmp_path
        )
    settings = Settings(str(tmp_path), units=16, epochs=30)
    report = train(toy_examples(), "toy", tmp_path / "m.onnx", settings)
    assert report.test.precision[0] > 0.9
    assert hdsb.find_symptoms("اليوم زعلان والله", model=tmp_path / "m.onnx")[0].label == "Glumness"
    (tmp_path / "empty").mkdir()
    with pytest.raises(hdsb.HdsbError, match="Cannot load the encoder"):
        train([], "", tmp_path / "m.onnx", replace(settings, embedding=str(tmp_path / "empty")))
