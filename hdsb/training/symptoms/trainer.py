"""From labelled texts to a model file, and its figures on texts that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from ...files import write_bytes
from ...intake.model import Card, SymptomModel, encoder_of, model_words
from .classifier import Classifier, Sample, batches, fit
from .corpus import Corpus, Text, prepare
from .embeddings import FrozenBert, WordVectors
from .export import as_onnx, check_size
from .scores import TOP, Scores, score
from .settings import CBOW, SKIP_GRAM, Settings
from .table import Example
from .word2vec import word2vec

_BUCKETS = 12_000


@dataclass(frozen=True)
class Report:
    labels: int
    dropped_labels: int
    training_texts: int
    test: Scores
    #: The test texts whose words are not those of any training text. None if there are none.
    unseen: Scores | None


def train(
    examples: Sequence[Example],
    trained_on: str,
    out: Path,
    settings: Settings,
    progress: Callable[[int, float], object] = lambda epoch, merit: None,
) -> Report:
    """The figures come from the written file, run as the application runs it."""
    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        bert = None if settings.embedding in (SKIP_GRAM, CBOW) else FrozenBert(settings.embedding)
        card = Card(
            labels=(),
            trained_on=trained_on,
            arabic_only=settings.arabic_only,
            tokenizer=bert.tokenizer if bert else "",
        )
        corpus = prepare(
            examples, lambda text: model_words(text, card), settings.least_texts, settings.seed
        )
        card = msgspec.structs.replace(card, labels=corpus.labels)
        embedding: FrozenBert | WordVectors
        if bert:
            embedding = bert
        else:
            texts, skip_gram = [text.words for text in corpus.train], settings.embedding != CBOW
            words, vectors = word2vec(texts, settings.dimensions, skip_gram, settings.seed)
            card = msgspec.structs.replace(card, words=words, buckets=_BUCKETS)
            embedding = WordVectors(vectors, _BUCKETS)
        check_size(embedding)
        learning = nn.Identity() if bert else embedding
        model = Classifier(learning, embedding.size, settings.units, len(corpus.labels))
        samples = [_samples(texts, card, bert) for texts in (corpus.train, corpus.validation)]
        fit(model, samples[0], samples[1], settings.epochs, settings.seed, progress)
    example = torch.from_numpy(encoder_of(card)(["one", "two", "three"]))
    write_bytes(out, as_onnx(embedding, model, card, example))
    return _report(SymptomModel(out), corpus)


def _samples(texts: Sequence[Text], card: Card, bert: FrozenBert | None) -> list[Sample]:
    encode, places = encoder_of(card), {label: i for i, label in enumerate(card.labels)}
    texts = [text for text in texts if text.words]
    inputs = [torch.from_numpy(encode(text.words)) for text in texts]
    if bert:
        _embed(inputs, bert)
    return [
        Sample(own, {places[label]: n for label, n in text.labels.items() if label in places})
        for own, text in zip(inputs, texts, strict=True)
    ]


@torch.no_grad()
def _embed(inputs: list[Tensor], bert: FrozenBert) -> None:
    """A frozen encoder gives the same vectors in every epoch, so each text goes through once."""
    for places in list(batches(inputs)):
        vectors = bert(torch.stack([inputs[place] for place in places]))
        for place, own in zip(places, vectors, strict=True):
            inputs[place] = own


def _report(model: SymptomModel, corpus: Corpus) -> Report:
    def ranking(text: Text) -> list[str]:
        order = np.argsort(-model.probabilities(text.words))[:TOP] if text.words else ()
        return [corpus.labels[place] for place in order]

    def folded(text: Text) -> str:
        return " ".join(text.words).casefold()

    ranked, truths = [*map(ranking, corpus.test)], [text.labels for text in corpus.test]
    seen = set(map(folded, corpus.train))
    new = [place for place, text in enumerate(corpus.test) if folded(text) not in seen]
    return Report(
        len(corpus.labels),
        corpus.dropped_labels,
        len(corpus.train),
        score(ranked, truths),
        score([ranked[i] for i in new], [truths[i] for i in new]) if new else None,
    )
