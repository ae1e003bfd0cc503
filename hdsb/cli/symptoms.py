"""`hdsb symptoms`: the symptoms and numbers in a text."""

from pathlib import Path
from typing import Annotated

import typer

from ..reasoning.wording import printable
from ..ward.site import load_site
from .options import JsonOption, given_text
from .output import print_json


def symptoms(
    text: Annotated[str | None, typer.Argument(help="English or Arabic, or - to read it.")] = None,
    file: Annotated[Path | None, typer.Option("--file", help="A UTF-8 text file.")] = None,
    model: Annotated[Path | None, typer.Option(help="From `hdsb train symptoms`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the symptoms and numbers in a text, and suggest five more symptoms."""
    from ..intake.context import Context
    from ..intake.reader import check_length, reader_for
    from ..intake.suggestions import model_for
    from ..intake.symptoms import said_symptoms, symptoms_in

    text = given_text(text, file)
    check_length(text)
    site = load_site()
    passage = reader_for(site).read(text)
    found = symptoms_in(passage, model_for(site, model))
    aside = [symptom for symptom in said_symptoms(passage) if symptom not in found]
    if as_json:
        print_json({"symptoms": found, "set_aside": aside, "values": passage.values})
        return
    sections: dict[str, list[str]] = {}
    for symptom in (*found, *aside):
        if symptom.span and symptom.context:
            title, said = symptom.context.capitalize(), f"“{text[slice(*symptom.span)]}”"
            line = f"{symptom.icd10:<7}" + printable(f"{symptom.label} {said} {symptom.doubt}")
            sections.setdefault(title, []).append(line)
    for value in passage.values:
        context = "" if value.context is Context.PRESENT else f" ({value.context})"
        line = printable(f"{value.measure}: {value.words}{context} {value.doubt}")
        sections.setdefault("Values, as written", []).append(line)
    sections = sections or {"No symptom is named in the text.": []}
    for symptom in (symptom for symptom in found if symptom.span is None):
        line = f"{symptom.icd10:<7}{printable(symptom.label)} (score {symptom.score:.2f})"
        sections.setdefault("Suggested by a model, and not in the text", []).append(line)
    for title, lines in sections.items():
        print(title, *(f"  {line}" for line in lines), sep="\n")
