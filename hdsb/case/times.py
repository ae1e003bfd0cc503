"""Local times, as people type and read them."""

import re
from datetime import datetime, timedelta

from ..errors import BadValueError
from ..network.names import fold, quote

#: Two devices' clocks may differ by this much before a time counts as in the future.
CLOCK_SLACK = timedelta(minutes=5)
#: A time further back needs its date, since it is more likely a slip for one just ahead.
_UNDATED = timedelta(hours=12)

TYPED_TIME = r"(?:\d{4}-\d\d-\d\d )?\d{1,2}[:.]\d\d(?: ?[ap]m)?"


def read_time(now: datetime, text: str) -> datetime | None:
    """A local time from "now", "14:05", "2:05 pm" or "2027-01-31 14:05". None if blank."""
    text = fold(text)
    if text in ("", "now"):
        return now if text else None
    local = now.astimezone().replace(tzinfo=None)
    dated, twelve_hour = "-" in text, text.endswith("m")
    full = re.sub(" ?([ap]m)$", r"\1", text if dated else f"{local.date()} {text}").replace(
        ".", ":"
    )
    try:
        time = datetime.strptime(full, "%Y-%m-%d %I:%M%p" if twelve_hour else "%Y-%m-%d %H:%M")
        if not dated and time > local + CLOCK_SLACK:
            time -= timedelta(days=1)
        # The present minute means now, or the value would seem older than one just entered.
        found = now if timedelta(0) <= local - time < timedelta(minutes=1) else time.astimezone()
    except ValueError, OverflowError, OSError:
        raise BadValueError(
            f"{quote(text)} is not a time. Write 14:05 or 2027-01-31 14:05."
        ) from None
    if not dated and local - time >= _UNDATED - CLOCK_SLACK:
        raise BadValueError(
            f"{quote(text)} is in the future or over 12 hours ago; it is now {local:%H:%M}. "
            f"If you mean it, add the date: {time:%Y-%m-%d %H:%M}."
        )
    return found


def clock_time(time: datetime, now: datetime) -> str:
    """A local time, with its date unless that is today's."""
    local, today = time.astimezone(), now.astimezone()
    if local.date() == today.date():
        return f"{local:%H:%M}"
    return (
        f"{local.day} {local:%b %H:%M}" if local.year == today.year else f"{local:%Y-%m-%d %H:%M}"
    )
