"""The decimal mark, on its own so that the command line starts without the reading of cells."""

from enum import StrEnum


class Decimal(StrEnum):
    POINT = "point"
    COMMA = "comma"

    @property
    def mark(self) -> str:
        return "." if self is Decimal.POINT else ","
