"""One finding as a person types it: "CVP low", "bp=85/50", "sats 96% on oxygen at 14:05"."""

import re
from collections.abc import Iterator
from datetime import datetime

from ..errors import BadValueError, HdsbError, TooLargeError
from ..network import Network, Node, Role
from ..network.names import fold
from . import events as ev
from .case import Case
from .times import TYPED_TIME, read_time

MAX_LENGTH = 500
UNKNOWN = "unknown"

_BREAK = re.compile(r"\s*[=:]\s*|\s+|(?<=[^\W\d])(?=[\d<>])")
_TIME = re.compile(rf"\s+(?:at\s+|@\s*)({TYPED_TIME})(?=\s|$)", re.IGNORECASE)
_TREATMENT = re.compile(r"\s+(?:on\s+(.+)|(r/?a|(?:room )?air))$", re.IGNORECASE)
_DENIAL = re.compile(r"(?:no|not|denies)\s+(.+)", re.IGNORECASE)


def split_typed(network: Network, text: str) -> Iterator[tuple[Node, str]]:
    """Each node whose name starts the text, with what follows it, the longest name first."""
    text = text.strip()
    if node := network.nodes.find(text):
        yield node, ""
    # An equals sign says where the name ends, even if a longer name would fit.
    name, equals, rest = text.partition("=")
    if equals and (node := network.nodes.find(name.strip())):
        yield node, rest.strip()
        return
    for gap in reversed(list(_BREAK.finditer(text))):
        if node := network.nodes.find(text[: gap.start()]):
            yield node, text[gap.end() :]


def read_typed(case: Case, text: str) -> ev.Reading:
    """Raises an error that names what could not be read."""
    if len(text) > MAX_LENGTH:
        raise TooLargeError(f"A finding is at most {MAX_LENGTH} characters. Keep it as a note.")
    text, taken_at = _without_time(case, text.strip())
    options = [(node, rest or _bare(node, "yes")) for node, rest in split_typed(case.network, text)]
    if (denial := _DENIAL.match(text)) and (denied := case.network.nodes.find(denial[1])):
        options.append((denied, _bare(denied, "no")))
    errors = []
    # In "trop 2 ng/L" the longest name, "trop 2", leaves no value, and the shorter one does.
    for node, rest in options:
        try:
            return read_value(case, node, rest, taken_at)
        except HdsbError as error:
            errors.append(error)
    raise errors[0] if errors else case.network.nodes.unknown(re.split(r"[=:]|\s(?=\d)", text)[0])


def read_value(
    case: Case, node: Node, text: str, taken_at: datetime | None = None, treatment: str = ""
) -> ev.Reading:
    """A value, then perhaps "on <treatment>" and "at <time>", in either order."""
    text = text.strip()
    if not text:
        raise BadValueError(f"{node.label} needs a value. {node.choices}")
    if not node.has_state(text):
        text, typed_time = _without_time(case, text)
        taken_at = typed_time or taken_at
        if (treated := _TREATMENT.search(text)) and not node.has_state(text):
            text, treatment = text[: treated.start()], treated[1] or treated[2]
    value: str | None = text
    if not node.has_state(text):
        by_initial = [s for s in node.states if fold(node.state_label(s))[:1] == fold(text)]
        if fold(text) == UNKNOWN:
            value = None
        elif len(by_initial) == 1 and text.isalpha():
            value = by_initial[0]
    return case.reading(node.id, value, taken_at=taken_at, treatment=treatment)


def _without_time(case: Case, text: str) -> tuple[str, datetime | None]:
    time = _TIME.search(text)
    if time is None:
        return text, None
    return text[: time.start()] + text[time.end() :], read_time(case.now, time[1])


def _bare(node: Node, answer: str) -> str:
    """What a name with no value means. Naming a diagnosis must not make it evidence."""
    return answer if node.is_yes_or_no and node.role is not Role.DIAGNOSIS else ""
