"""Choosing a network: a bundled one, one in a file, or one that is already in memory."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from hdsb.network import Network, bundled_names, load
from hdsb.network.formats import READERS
from hdsb.reasoning.wording import printable

from .dialogs import choose_file

type Source = str | Path | Network


def opened(source: Source) -> Network:
    return source if isinstance(source, Network) else load(source)


def choose_network_file(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    pattern = f"Networks ({' '.join('*' + ending for ending in READERS)});;All files (*)"
    choose_file(parent, "Open a network", pattern, chosen)


class NetworkBox(QComboBox):
    #: Also when a file is chosen again, since it may have been mended.
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._sources: list[Source] = [*bundled_names()]
        self.addItems(bundled_names())
        self.currentIndexChanged.connect(lambda: self.changed.emit())

    @property
    def source(self) -> Source:
        return self._sources[self.currentIndex()]

    def use(self, source: Source, note: str = "") -> None:
        if source not in self._sources:
            self._sources.append(source)
            name = source.title if isinstance(source, Network) else Path(source).name
            self.addItem(printable(name) + note)
        if self.source == source:
            self.changed.emit()
        self.setCurrentIndex(self._sources.index(source))

    def browse(self) -> None:
        choose_network_file(self.window(), self.use)
