"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    """Yields a function to call after each part, with a few words to show or none.

    In a log file, where a bar cannot be redrawn, there is a line for each tenth.
    """
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    words = TextColumn("{task.description}", markup=False)
    with Progress(title, *columns, words, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=total, completed=done)

        def advance(note: str = "") -> None:
            nonlocal done
            done += 1
            bar.update(task, completed=done, description=note)
            if bar.disable and done * 10 // total > (done - 1) * 10 // total:
                console.out(f"{title} {done:,}/{total:,} {note}".rstrip())

        yield advance


@contextmanager
def progress_of(title: str) -> Iterator[Callable[[int, int], None]]:
    """The same, for work that reports how much is done of how much, where 0 is not yet known."""
    with ExitStack() as stack:
        advance: Callable[[], None] | None = None
        shown = whole = 0

        def report(done: int, total: int) -> None:
            nonlocal advance, shown, whole
            if advance is None and total:
                advance, whole = stack.enter_context(progress(title, total)), total
            while advance and shown < done:
                advance()
                shown += 1

        yield report
        report(whole, whole)


@contextmanager
def waiting(title: str) -> Iterator[None]:
    """A spinner, for work of unknown length. A log file gets nothing."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(title):
        yield
