"""The symptoms in a text, with no network in mind."""

from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

from ..ward.site import load_site
from .context import Context
from .lexicon import Span
from .model import SymptomModel
from .reader import Passage, check_length, reader_for
from .suggestions import MOST, model_for, suggest
from .vocabulary import Kind

_LISTED = (Context.PRESENT, Context.ABSENT, Context.RESOLVED)


@dataclass(frozen=True)
class Symptom:
    icd10: str
    label: str
    #: False if it is denied or has resolved. None for a suggestion, of which the text says nothing.
    present: bool | None
    #: 1 for what the text says, and the model's probability for a suggestion.
    score: float
    #: Where the text first says so, as a slice's start and end. None for a suggestion.
    span: Span | None
    context: Context | None = None
    #: Why the reading needs a person's eye, if it does.
    doubt: str = ""


def find_symptoms(text: str, *, model: str | PathLike[str] | None = None) -> list[Symptom]:
    """The symptoms that are present, then those denied or resolved, then five suggestions.

    One that is only supposed, in doubt, past or someone else's is left out. `model` is a file
    from `hdsb train symptoms`.
    """
    check_length(text)
    site = load_site()
    return symptoms_in(reader_for(site).read(text), model_for(site, Path(model) if model else None))


def symptoms_in(passage: Passage, model: SymptomModel) -> list[Symptom]:
    return [
        *(symptom for symptom in said_symptoms(passage) if symptom.context in _LISTED),
        *(
            Symptom(s.icd10, s.label, None, s.score, None)
            for s in islice(suggest(passage, model), MOST)
        ),
    ]


def said_symptoms(passage: Passage) -> list[Symptom]:
    """Each symptom once for each context that the text gives it, the present ones first."""
    vocabulary = passage.parsed.vocabulary
    found: dict[tuple[str, Context], Symptom] = {}
    for mention in sorted(passage.mentions, key=lambda mention: bool(mention.doubt)):
        name, context = mention.term, mention.context
        if vocabulary.kinds[name] is Kind.SYMPTOM:
            icd10, present = vocabulary.terms[name].icd10, context is Context.PRESENT
            symptom = Symptom(icd10, name, present, 1.0, mention.span, context, mention.doubt)
            found.setdefault((name, context), symptom)
    order = list(Context)
    return sorted(found.values(), key=lambda s: (order.index(s.context or order[0]), s.span))
