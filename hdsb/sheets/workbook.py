"""The records of an Excel workbook's sheets, as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any

from ..errors import FileError, HdsbError, TooLargeError
from ..files import MEGABYTE, read_bytes
from .cells import write_number
from .delimited import Record

MAX_UNPACKED = 200 * MEGABYTE


class Workbook:
    """A formula gives the value that was saved with it. Nothing is calculated, and no macro run."""

    def __init__(self, path: Path, limit: int) -> None:
        from openpyxl import load_workbook

        self._path = path
        content = io.BytesIO(read_bytes(path, limit))
        with self._reading():
            # zipfile never unpacks more than the size that an entry declares.
            if sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > MAX_UNPACKED:
                raise TooLargeError(
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED / MEGABYTE:g} MB. "
                    "Save the sheet as CSV."
                )
            # openpyxl warns of each feature that it would lose on saving.
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(content, read_only=True, data_only=True, keep_links=False)
        self._sheets: dict[str, Any] = {
            sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"
        }

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._sheets)

    def records(self, name: str) -> Iterator[Record]:
        sheet = self._sheets[name]
        # Some programs state a wrong extent, which would cut the table short.
        sheet.reset_dimensions()
        with self._reading():
            for number, cells in enumerate(sheet.iter_rows(), 1):
                yield number, [_text(cell) for cell in cells]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except HdsbError:
            raise
        # A damaged workbook fails in zipfile, zlib, the XML parser or any of openpyxl's checks.
        except Exception as error:
            raise FileError(
                f"Cannot read {self._path} as an Excel workbook: it is damaged, has a password or "
                f"is in another format ({type(error).__name__}). Save it again as .xlsx or CSV."
            ) from None


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    # A cell that shows 68% holds 0.68. In quotes or after a backslash, the sign is only a label.
    shown = cell.number_format
    if "%" in shown and '"%' not in shown and '%"' not in shown and "\\%" not in shown:
        return f"{write_number(100 * value)}%"
    return str(value) if isinstance(value, int) else write_number(value)
