"""How long work says how far it has come, and learns that it should stop."""

from collections.abc import Callable

#: Told how much is done of how much, where 0 is "not known". It may raise an error to stop.
Progress = Callable[[int, int], object]


def no_progress(done: int, total: int) -> None:
    """For a caller that does not watch."""
