"""The network in an editor: its history, its file and the selected node."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hdsb import HdsbError, Network
from hdsb.editing.cautions import cautions
from hdsb.editing.change import changed_nodes
from hdsb.editing.history import History
from hdsb.editing.structure import named
from hdsb.network import Node, save

from ..theme import Tone
from ..worker import Worker

OWN_ENDING = ".hdsb"

#: It gives the new network, and perhaps a sentence on what it did.
type Edit = Callable[[Network], Network | tuple[Network, str]]
type Failed = Callable[[HdsbError], object]


class Document(QObject):
    """Edits, undoing and saving run off the GUI thread, one by one in the order asked for."""

    changed = Signal()
    #: Another node is selected, in the same network.
    moved = Signal()
    saved = Signal()
    told = Signal(str, Tone)

    def __init__(self, network: Network, path: Path | None, parent: QObject, saved: bool) -> None:
        super().__init__(parent)
        self.history, self.path = History(network), path
        self.node: Node = next(iter(network.nodes.values()))
        self._kept = network if saved else None
        self._queue: deque[Callable[[Network], None]] = deque()
        self._awaited: Callable[[], object] | None = None
        self._editing = Worker("editing", self)
        #: For what takes a moment, and for what can take many seconds.
        self.drawing, self.analysis = Worker("drawing", self), Worker("analysis", self)

    @property
    def network(self) -> Network:
        return self.history.network

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.network.name

    @property
    def unsaved(self) -> bool:
        return self.network is not self._kept

    @property
    def busy(self) -> bool:
        return bool(self._queue) or not self._editing.idle

    def stop(self) -> None:
        for worker in (self._editing, self.drawing, self.analysis):
            worker.stop(wait=False)

    def report(self, error: HdsbError | str) -> None:
        self.told.emit(str(error), Tone.RED)

    def select(self, name: str) -> None:
        if name != self.node.id:
            self.node = self.network.nodes[name]
            self.moved.emit()

    def ask[T](
        self, job: Callable[[Network], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Run `job` on the network as it stands after all that was asked for before."""

        def then[U](call: Callable[[U], object]) -> Callable[[U], None]:
            def finish(outcome: U) -> None:
                call(outcome)
                self._next()

            return finish

        def start(network: Network) -> None:
            self._editing.ask("", lambda: job(network), then(done), then(failed or self.report))

        self._queue.append(start)
        self._next()

    def when_idle(self, call: Callable[[], object]) -> None:
        """Of several calls that wait, only the last is made: each may open a dialog."""
        self._awaited = call
        self._next()

    def as_named(self, done: Callable[[Network], object]) -> None:
        """Hands on the network under the name that it would have if opened from its file."""
        self.ask(lambda network: named(network, self.name), done)

    def edit(
        self,
        title: str,
        edit: Edit,
        done: Callable[[], object] = lambda: None,
        failed: Failed | None = None,
    ) -> None:
        def job(before: Network) -> tuple[Network, str, list[str]]:
            made = edit(before)
            after, note = made if isinstance(made, tuple) else (made, "")
            return after, note, cautions(before, after)

        def apply(outcome: tuple[Network, str, list[str]]) -> None:
            before, (after, note, warnings) = self.network, outcome
            self.history.add(title, after)
            self._follow(before)
            said = "Nothing changed." if after is before else note or f"Done: {title}."
            self.told.emit(" ".join((said, *warnings)), Tone.ORANGE if warnings else Tone.GREY)
            done()

        self.ask(job, apply, failed)

    def undo(self) -> None:
        self._step(lambda: self.history.undoable, self.history.undo, "Undone")

    def redo(self) -> None:
        self._step(lambda: self.history.redoable, self.history.redo, "Redone")

    def save(self, path: Path, done: Callable[[], object] = lambda: None) -> None:
        def write(network: Network) -> tuple[Network, Path]:
            if path.suffix.lower() != OWN_ENDING:
                raise HdsbError(
                    f"Not saved: the name must end in {OWN_ENDING}. Export writes other formats."
                )
            save(network, path.resolve())
            return network, path.resolve()

        def written(outcome: tuple[Network, Path]) -> None:
            self._kept, self.path = outcome
            self.saved.emit()
            self.told.emit(f"Saved {path}.", Tone.GREEN)
            done()

        self.ask(write, written)

    def _next(self) -> None:
        if self._queue and self._editing.idle:
            self._queue.popleft()(self.network)
        elif self._awaited and not self.busy:
            call, self._awaited = self._awaited, None
            call()

    def _step(self, title: Callable[[], str], step: Callable[[], None], verb: str) -> None:
        def take(before: Network) -> None:
            if what := title():
                step()
                self._follow(before, to_the_change=True)
                self.told.emit(f"{verb}: {what}.", Tone.GREY)

        self.ask(lambda network: network, take)

    def _follow(self, before: Network, *, to_the_change: bool = False) -> None:
        """Select a node that is new, or else the same one, or the one that took its place."""
        if before is self.network:
            return
        nodes, old = dict(self.network.nodes.items()), list(before.nodes)
        touched = [node.id for node in changed_nodes(before, self.network)]
        new = set(touched).difference(old)
        if new:
            name = min(new)
        elif self.node.id not in nodes:
            name = list(nodes)[min(old.index(self.node.id), len(nodes) - 1)]
        elif to_the_change and touched and self.node.id not in touched:
            name = touched[0]
        else:
            name = self.node.id
        self.node = nodes[name]
        self.changed.emit()
