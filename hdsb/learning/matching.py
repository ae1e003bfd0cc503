"""A table's columns as the nodes of an existing network, and its cells as their values."""

from dataclasses import dataclass

from ..errors import FileError, UnknownNameError
from ..network import Network, Node
from ..network.names import Names, fold, quote
from ..sheets.cells import is_blank, is_number, read_number, write_number, yes_or_no
from ..sheets.sheet import Sheet, split_unit


@dataclass(frozen=True, eq=False)
class Match:
    sheet: Sheet
    place: int
    node: Node
    #: The unit that the heading gives, if any.
    unit: str
    #: Whether the column has "+" for a positive result, so that "-" is a negative one.
    signs: bool

    def value(self, text: str) -> str | float | None:
        """What to give `Node.read` for a cell, or None if it says that nothing is known."""
        node = self.node
        if node.has_state(text):
            return text
        if is_blank(text) and not (self.signs and text == "-"):
            return None
        decimal = self.sheet.decimal(self.place) if "." in text or "," in text else None
        if node.measure and (number := read_number(text, decimal)):
            unit = number.unit or self.unit
            if not (unit or number.comparator):
                return number.value
            digits = write_number(number.value)
            return f"{number.comparator}{digits} {unit if node.measure.unit else number.unit}"
        if is_number(text) and (number := read_number(text, decimal)) and not number.comparator:
            text = f"{number.value:.15g}" if node.has_state(f"{number.value:.15g}") else text
        if node.has_state(text) or (node.measure and text[:1].isdigit()):
            return text
        if (answer := yes_or_no(text)) is not None:
            word = "yes" if answer else "no"
            # With grades beside it, "1" or "+" is a grade.
            if node.has_state(word) and (len(node.states) == 2 or text[:1].isalpha()):
                return word
        word = {"m": "male", "f": "female"}.get(fold(text), text.removesuffix("."))
        return word if node.has_state(word) else text


def match_columns(sheet: Sheet, network: Network) -> tuple[list[Match], dict[int, str]]:
    """The columns that name a node by its id, label or alias, and then the others.

    Each of those, by its place, has " Did you mean …?" if it is a near miss, and otherwise nothing.
    """
    matches: dict[str, Match] = {}
    others = []
    for place, heading in enumerate(sheet.header):
        name, unit = split_unit(heading)
        spellings = (
            heading,
            name,
            name.replace("_", " "),
            *(name.replace(" ", x) for x in ("_", "")),
        )
        node = next(filter(None, map(network.nodes.find, spellings)), None)
        if node is None:
            others.append(place)
        elif node.id in matches:
            raise FileError(
                f"The columns {quote(sheet.header[matches[node.id].place])} and {quote(heading)} "
                f"of {sheet.title} both mean {node.label}. Rename or remove one."
            )
        else:
            signs = any(row.cells[place] == "+" for row in sheet.rows)
            matches[node.id] = Match(sheet, place, node, unit, signs)
    free = Names(node.label for node in network.nodes.values() if node.id not in matches)
    hints = {place: free.suggestion(sheet.header[place]) for place in others}
    if not matches:
        raise UnknownNameError(
            f"No column of {sheet.title} is in {network.title}. Its headings must be the names of "
            f"nodes.{next(filter(None, hints.values()), '')}"
        )
    return list(matches.values()), hints
