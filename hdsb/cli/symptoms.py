"""`hdsb symptoms`: the symptoms and numbers in a text."""

import sys
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ..errors import BadValueError, TooLargeError
from ..files import read_text
from ..reasoning.wording import printable
from ..ward.site import load_site

#: Enough for the longest text that is read, in any script.
_MAX_BYTES = 250_000


def given_text(text: str | None, file: Path | None = None) -> str:
    """The text itself, a file's, or for "-" standard input's."""
    if file and text is None:
        return read_text(file, _MAX_BYTES)
    if file or text is None:
        raise BadValueError("Give one text: in quotes, with --file, or as - for standard input.")
    try:
        content = sys.stdin.buffer.read(_MAX_BYTES + 1) if text == "-" else text.encode()
        if len(content) > _MAX_BYTES:
            raise TooLargeError(f"The text is larger than the limit of {_MAX_BYTES:,} bytes.")
        return content.decode("utf-8-sig")
    except UnicodeError:
        raise BadValueError("The text is not in the UTF-8 encoding.") from None


def symptoms(
    text: Annotated[str | None, typer.Argument(help="English or Arabic, or - to read it.")] = None,
    file: Annotated[Path | None, typer.Option("--file", help="A UTF-8 text file.")] = None,
    model: Annotated[Path | None, typer.Option(help="From `hdsb train symptoms`.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the symptoms and numbers in a text, and suggest five more symptoms."""
    from ..intake.context import Context
    from ..intake.proposals import value_words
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
        whole = {"symptoms": found, "set_aside": aside, "values": passage.values}
        print(msgspec.json.format(msgspec.json.encode(whole)).decode())
        return
    sections: dict[str, list[str]] = {}
    for symptom in (*found, *aside):
        if symptom.span and symptom.context:
            title, said = symptom.context.capitalize(), f"“{text[slice(*symptom.span)]}”"
            line = f"{symptom.icd10:<7}" + printable(f"{symptom.label} {said} {symptom.doubt}")
            sections.setdefault(title, []).append(line)
    for value in passage.values:
        context = "" if value.context is Context.PRESENT else f" ({value.context})"
        line = printable(f"{value.measure}: {value_words(value)}{context} {value.doubt}")
        sections.setdefault("Values, as written", []).append(line)
    sections = sections or {"No symptom is named in the text.": []}
    for symptom in (symptom for symptom in found if symptom.span is None):
        line = f"{symptom.icd10:<7}{printable(symptom.label)} (score {symptom.score:.2f})"
        sections.setdefault("Suggested by a model, and not in the text", []).append(line)
    for title, lines in sections.items():
        print(title, *(f"  {line}" for line in lines), sep="\n")
