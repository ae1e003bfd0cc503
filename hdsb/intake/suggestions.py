"""The likeliest symptoms that a text does not name, from a learned model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import resources
from pathlib import Path

import numpy as np

from ..network.names import fold
from ..ward.site import Site
from .context import Context
from .model import SymptomModel
from .reader import Passage
from .vocabulary import ICD10, Vocabulary

MOST = 5
#: A text that names no symptom gets suggestions only if the best of them scores this.
_LEAST_SCORE = 0.2


@dataclass(frozen=True)
class Suggestion:
    #: A symptom of the vocabulary, or else the model's own label.
    label: str
    icd10: str
    score: float


def model_for(site: Site, path: Path | None = None) -> SymptomModel:
    """The model at `path`, or else the site's, or else the bundled one."""
    bundled = Path(str(resources.files("hdsb_resources") / "symptoms.onnx"))
    path = path or site.symptom_model or bundled
    return _model(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=2)
def _model(path: Path, version: int) -> SymptomModel:
    return SymptomModel(path)


def suggest(passage: Passage, model: SymptomModel) -> Iterator[Suggestion]:
    """Likeliest first. None is in the text, or is a kind of what the text denies or sets aside."""
    vocabulary = passage.parsed.vocabulary
    words = model.words(_affirmed_text(passage))
    if not words:
        return
    said = {term for m in passage.mentions for term in vocabulary.lineage[m.term]}
    barred = {m.term for m in passage.mentions if m.context is not Context.PRESENT}
    labels, probabilities = _labels(model, vocabulary), model.probabilities(words)
    present = (m.term for m in passage.mentions if m.context is Context.PRESENT)
    if vocabulary.tables.symptoms.keys().isdisjoint(present) and probabilities.max() < _LEAST_SCORE:
        return
    for place in np.argsort(-probabilities):
        label, icd10 = labels[place]
        if label not in said and barred.isdisjoint(vocabulary.lineage.get(label, ())):
            said.add(label)
            yield Suggestion(label, icd10, float(probabilities[place]))


def _affirmed_text(passage: Passage) -> str:
    """The model knows no context, so it is not shown what is denied, supposed or another's."""
    parsed = passage.parsed
    letters = list(parsed.text)
    aside = [m.span for m in passage.mentions if m.context is not Context.PRESENT]
    # Nor is it shown measurements, which it has not learned to read.
    aside += [value.span for value in passage.values]
    aside += [m.span for m in passage.mentions if m.span[1] - m.span[0] == 1]  # The M of "67M".
    for piece, setting in zip(parsed.pieces, parsed.settings, strict=True):
        if setting.context(setting.denied) is not Context.PRESENT:
            aside.append((piece.start, piece.end))
    for start, end in aside:
        letters[start:end] = " " * (end - start)
    fevers = (m.term for m in passage.mentions if m.at < 0 and m.context is Context.PRESENT)
    return " ".join(("".join(letters), *dict.fromkeys(fevers)))


@lru_cache(maxsize=2)
def _labels(model: SymptomModel, vocabulary: Vocabulary) -> Sequence[tuple[str, str]]:
    """A model's label is a symptom's name, one of its wordings, its code, or none of these."""
    symptoms = vocabulary.tables.symptoms
    names = {fold(name): name for name in symptoms}
    if not names.keys() >= set(map(fold, model.card.labels)):
        names = {fold(w): name for name, term in symptoms.items() for w in term.wordings()} | names

    def named(label: str) -> tuple[str, str]:
        coded = vocabulary.by_code(label) if ICD10.fullmatch(label.upper()) else None
        if coded is None:
            name = names.get(fold(label))
            return (name, symptoms[name].icd10) if name else (label, "")
        return coded[0] if len(coded) == 1 else label.upper(), label.upper()

    return [*map(named, model.card.labels)]
