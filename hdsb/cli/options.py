"""The arguments and options that several commands share, and their checks before the work."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BadValueError, FileError, TooLargeError
from ..files import read_text
from ..sheets.marks import Decimal

#: Enough for the longest text that is read, in any script.
_MAX_TEXT_BYTES = 250_000

NetworkArgument = Annotated[str, typer.Argument(help="A bundled network's name, or a file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SheetOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The workbook's sheet. By default the first with a table."),
]
DecimalOption = Annotated[
    Decimal | None,
    typer.Option(case_sensitive=False, help="The decimal mark, where 1,234 could be either."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]


def refuse(what: str, options: Mapping[str, object]) -> None:
    """An option that would do nothing is an error, so that nobody thinks it was obeyed."""
    for option, value in options.items():
        if value is not None and value is not False:
            raise BadValueError(f"--{option} does not apply to {what}.")


def check_output(
    path: Path, endings: tuple[str, ...] = (), source: Path | None = None, *, force: bool
) -> None:
    """With no `endings`, any name will do.

    `source` is the command's table of cases, which not even `force` may replace.
    """
    if endings and path.suffix.lower().removeprefix(".") not in endings:
        raise FileError(f"Cannot write {path}: the name must end in .{' or .'.join(endings)}.")
    if not path.parent.is_dir():
        raise FileError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.is_dir():
        raise FileError(f"Cannot write {path}: it is a folder.")
    if source and path.exists() and source.exists() and path.samefile(source):
        raise FileError(f"{path} is the table of cases. Write to another file.")
    if path.exists() and not force:
        raise FileError(f"{path} already exists. Give another name, or --force to replace it.")


def given_text(text: str | None, file: Path | None = None) -> str:
    """The text itself, a file's, or for "-" standard input's."""
    if file and text is None:
        return read_text(file, _MAX_TEXT_BYTES)
    if file or text is None:
        raise BadValueError("Give one text: in quotes, with --file, or as - for standard input.")
    try:
        content = sys.stdin.buffer.read(_MAX_TEXT_BYTES + 1) if text == "-" else text.encode()
        if len(content) > _MAX_TEXT_BYTES:
            raise TooLargeError(f"The text is larger than the limit of {_MAX_TEXT_BYTES:,} bytes.")
        return content.decode("utf-8-sig")
    except UnicodeError:
        raise BadValueError("The text is not in the UTF-8 encoding.") from None
