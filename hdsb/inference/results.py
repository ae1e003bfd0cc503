"""What the engine returns: read-only arrays, looked up by any name of a node."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..network import Array, Network


class Layout:
    """Nodes whose states lie end to end along one axis, which is `states` long.

    `spans` gives, by node id, where its states lie, once for each time that it is named.
    """

    def __init__(self, network: Network, names: Iterable[str]) -> None:
        nodes = network.nodes.each(tuple(names))
        self.ids = tuple([node.id for node in nodes])
        self.spans: dict[str, list[slice]] = {}
        stop = 0
        for node in nodes:
            start, stop = stop, stop + len(node.states)
            self.spans.setdefault(node.id, []).append(slice(start, stop))
        self.states = stop

    def normalise(self, vectors: Array) -> Array:
        """(n, states) with each node's states summing to 1, so a certain one is exactly 1."""
        starts = sorted(span.start for spans in self.spans.values() for span in spans)
        if not starts:
            return vectors
        totals = np.add.reduceat(vectors, starts, axis=1)
        return vectors / totals.repeat(np.diff([*starts, self.states]), axis=1)


class ByNode[T](Mapping[str, T]):
    """Values by node id. A look-up also takes a label or alias, in any case."""

    def __init__(self, network: Network, values: dict[str, T]) -> None:
        self._network = network
        self._values = values

    def __getitem__(self, name: str) -> T:
        return self._values[name if name in self._values else self._network.nodes[name].id]

    def __contains__(self, name: object) -> bool:
        # The default would search for a near miss to suggest, on every miss.
        if name in self._values:
            return True
        node = self._network.nodes.find(name) if isinstance(name, str) else None
        return node is not None and node.id in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


class Joints(Mapping[tuple[str, str], Array]):
    """`joints[row, column]` is P(row, column | findings), as (row states, column states).

    `matrix` holds them all: the rows' states end to end, by the columns' states end to end.
    """

    def __init__(self, network: Network, rows: Layout, columns: Layout, matrix: Array) -> None:
        self._rows = ByNode(network, rows.spans)
        self._columns = ByNode(network, columns.spans)
        self.matrix = read_only(matrix)

    def __getitem__(self, pair: tuple[str, str]) -> Array:
        row, column = pair
        return self.matrix[self._rows[row][0], self._columns[column][0]]

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return ((row, column) for row in self._rows for column in self._columns)

    def __len__(self) -> int:
        return len(self._rows) * len(self._columns)

    def __repr__(self) -> str:
        return f"<Joints of {len(self._rows)} rows and {len(self._columns)} columns>"


@dataclass(frozen=True)
class LeftOut:
    """With one finding left out: log P(the others), and P(row | the others) for each row node."""

    log_probability: float
    posteriors: Mapping[str, Array]


def read_only(array: Array) -> Array:
    array.setflags(write=False)
    return array
