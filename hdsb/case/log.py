"""A case's entries and the state that they add up to, as one immutable value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ..errors import CaseError
from ..network import Network
from . import events as ev
from .state import State
from .validity import check_content

_REVISING = (
    ev.Observed,
    ev.SimulatedResult,
    ev.Announced,
    ev.Retracted,
    ev.SetAside,
    ev.Diagnosed,
    ev.RiskClosed,
    ev.JudgementWithdrawn,
    ev.Undone,
    ev.Redone,
)


@dataclass(frozen=True, eq=False)
class Log:
    """Safe to hand to another thread while the case moves on."""

    header: ev.Header
    state: State
    entries: tuple[ev.Entry, ...] = ()
    #: The numbers of the entries that undo would take back and redo would restore, last first out.
    undoable: tuple[int, ...] = ()
    redoable: tuple[int, ...] = ()
    undone: frozenset[int] = frozenset()
    #: The last entry that could have revised the differential, and the state before it.
    revised: tuple[ev.Entry, State] | None = None

    @classmethod
    def start(cls, network: Network, header: ev.Header) -> Log:
        return cls(header, State(network))

    @property
    def network(self) -> Network:
        return self.state.network

    @property
    def last_at(self) -> datetime:
        return self.entries[-1].at if self.entries else self.header.opened_at

    def entry(self, number: int) -> ev.Entry:
        return self.entries[number - 1]

    def in_effect(self) -> Iterable[ev.Entry]:
        return (entry for entry in self.entries if entry.number not in self.undone)

    def extended(self, new: Sequence[ev.Entry]) -> Log:
        """The log with `new` added. However many of them are undos, it refolds at most twice."""
        last = max((i for i, e in enumerate(new) if isinstance(e.event, _REVISING)), default=None)
        if last is None:
            return self._extended(new)
        before = self._extended(new[:last])
        return replace(before._extended(new[last:]), revised=(new[last], before.state))

    def _extended(self, new: Sequence[ev.Entry]) -> Log:
        if not new:
            return self
        undoable, redoable, undone = list(self.undoable), list(self.redoable), set(self.undone)
        refold = False
        # A learner cannot unsee an answer, so nothing in an attempt can be undone.
        attempt = isinstance((self.entries or new)[0].event, ev.Scripted)
        for number, entry in enumerate(new, len(self.entries) + 1):
            if entry.number != number:
                raise CaseError(f"Event {number} of the case is missing.")
            check_content(self.network, self.header.kind, entry)
            if isinstance(entry.event, ev.Undone | ev.Redone):
                undo = isinstance(entry.event, ev.Undone)
                source, target = (undoable, redoable) if undo else (redoable, undoable)
                if source[-1:] != [entry.event.entry]:
                    raise CaseError("The case has changed meanwhile. Check it, and try again.")
                target.append(source.pop())
                undone ^= {entry.event.entry}
                refold = True
            elif entry.event.undoable and not attempt:
                undoable.append(number)
                redoable.clear()
            elif isinstance(entry.event, ev.SimulatedResult | ev.SimulatedFailure):
                # Redoing a cancellation now would take away the outcome that followed it.
                redoable.clear()
        log = replace(
            self,
            entries=(*self.entries, *new),
            undoable=tuple(undoable),
            redoable=tuple(redoable),
            undone=frozenset(undone),
        )
        state = State(self.network) if refold else self.state
        for entry in log.in_effect() if refold else new:
            state = state.after(entry)
        return replace(log, state=state)
