"""Undo and redo. Networks are immutable and share their untouched nodes, so a step is a network."""

from dataclasses import dataclass

from ..network import Network
from .change import changed_nodes

MAX_STEPS = 500
MAX_BYTES = 500_000_000


@dataclass(frozen=True)
class _Step:
    title: str
    network: Network
    new_bytes: int = 0


class History:
    """The oldest steps are forgotten past `MAX_STEPS`, or `MAX_BYTES` of tables."""

    def __init__(self, network: Network) -> None:
        self._steps = [_Step("", network)]
        self._at = 0

    @property
    def network(self) -> Network:
        return self._steps[self._at].network

    @property
    def undoable(self) -> str:
        """The title of the edit that undo would take back, or nothing."""
        return self._steps[self._at].title if self._at else ""

    @property
    def redoable(self) -> str:
        return self._steps[self._at + 1].title if self._steps[self._at + 1 :] else ""

    def add(self, title: str, network: Network) -> None:
        """An edit that changed nothing is no step."""
        if network is self.network:
            return
        size = sum(node.table.nbytes for node in changed_nodes(self.network, network))
        steps = self._steps = [*self._steps[: self._at + 1], _Step(title, network, size)]
        while len(steps) > MAX_STEPS + 1 or (
            len(steps) > 2 and sum(step.new_bytes for step in steps[1:]) > MAX_BYTES
        ):
            del steps[0]
        self._at = len(steps) - 1

    def undo(self) -> None:
        self._at = max(0, self._at - 1)

    def redo(self) -> None:
        self._at = min(len(self._steps) - 1, self._at + 1)
