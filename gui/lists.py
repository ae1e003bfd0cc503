"""Editable lists: findings, and things that have a dialog each."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hdsb import HdsbError, Network
from hdsb.case.completion import completions
from hdsb.teaching.scenario import Value
from hdsb.teaching.typed import describe_value, read_finding, with_finding

from .dialogs import Dialog
from .entry import Entry
from .rows import Row, Rows, on_delete
from .theme import Tone
from .widgets import STRETCH, Text, button, column, row


class FindingList(QWidget):
    """Findings, typed as a clinician types them. Typing one again replaces it."""

    changed = Signal()

    def __init__(
        self, network: Network, title: str, note: str, values: Mapping[str, Value]
    ) -> None:
        super().__init__()
        self.values, self._network, self._note = dict(values), network, note
        self.entry = Entry(
            title, "Type a finding and its value…", lambda t: completions(self._network, t)
        )
        self.message = Text(tone=Tone.RED, most=300)
        self.message.hide()
        self.rows = Rows(title)
        self.remove = button("Remove", self._remove)
        self.remove.setAccessibleName(f"Remove from {title}")
        layout = column(self.entry, self.message, self.rows, parent=self)
        # The heading comes last, so that Tab reaches the line before the button.
        layout.insertLayout(0, row(Text(title, bold=True, wrap=False), STRETCH, self.remove))
        self.entry.submitted.connect(self.take_typed)
        on_delete(self.rows, self._remove)
        self.rows.serve(self.remove)
        self._draw()

    def use(self, network: Network) -> None:
        self._network = network
        self._draw()

    def take_typed(self) -> bool:
        """Whether the line is now empty, so that nothing typed can be lost."""
        try:
            if text := self.entry.text().strip():
                found = read_finding(self._network, text)
                self.values = with_finding(self._network, self.values, *found)
        except HdsbError as error:
            self.message.say(str(error))
            return False
        self.message.say("")
        self.entry.replace_text("")
        self._draw()
        return True

    def _remove(self) -> None:
        if current := self.rows.current:
            del self.values[str(current.key)]
            self._draw()

    def _draw(self) -> None:
        network = self._network
        rows = [Row(name, describe_value(network, name, v)) for name, v in self.values.items()]
        self.rows.fill(rows, self._note)
        self.changed.emit()


class ItemList[T](QWidget):
    """`edit` makes the dialog for an item, or for a new one, which hands the result to `keep`."""

    changed = Signal()

    def __init__(
        self,
        title: str,
        note: str,
        items: Sequence[T],
        describe: Callable[[T], tuple[str, str]],
        edit: Callable[[QWidget, T | None, Callable[[T], None]], Dialog],
    ) -> None:
        super().__init__()
        self.items, self._note, self._describe, self._edit = list(items), note, describe, edit
        self.rows = Rows(title, wrap=True)
        self.add = button("Add…", lambda: self._open(None))
        edit_button = button("Edit…", lambda: self._open(self._index))
        remove = button("Remove", self._remove)
        for each in (self.add, edit_button, remove):
            each.setAccessibleName(f"{each.text()} {title}")
        heading = row(Text(title, bold=True, wrap=False), STRETCH, self.add, edit_button, remove)
        column(heading, self.rows, parent=self)
        self.rows.entered_row.connect(self._open)
        on_delete(self.rows, self._remove)
        self.rows.serve(edit_button, remove)
        self._draw()

    @property
    def _index(self) -> int:
        return self.rows.currentIndex().row()

    def _open(self, index: int | None) -> None:
        def keep(item: T) -> None:
            place = len(self.items) if index is None else index
            self.items[place : place + 1] = [item]
            self._draw()

        self._edit(self, None if index is None else self.items[index], keep).open()

    def _remove(self) -> None:
        if self.rows.current:
            del self.items[self._index]
            self._draw()

    def _draw(self) -> None:
        words = map(self._describe, self.items)
        self.rows.fill([Row(i, t, detail=d) for i, (t, d) in enumerate(words)], self._note)
        self.changed.emit()
