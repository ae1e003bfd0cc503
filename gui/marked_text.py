"""A text with parts of it marked, each paragraph in its own direction."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from .theme import Tone

Span = tuple[int, int]
_Line = QTextCharFormat.UnderlineStyle


class Mark(Enum):
    """Each has a line of its own as well as a colour."""

    PRESENT = Tone.BLUE, _Line.SingleUnderline
    NORMAL = Tone.GREEN, _Line.DashUnderline
    OPEN = Tone.ORANGE, _Line.WaveUnderline


class MarkedText(QTextEdit):
    def __init__(self, name: str, text: str) -> None:
        """The lines of `text` must end in \\n alone, as Qt's do."""
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        self.setPlainText(text)
        # Qt counts in UTF-16, where an emoji is two.
        self._places = [0, *accumulate(1 + (ord(letter) > 0xFFFF) for letter in text)]
        block = self.document().begin()
        while block.isValid():
            style = block.blockFormat()
            style.setLayoutDirection(direction_of(block.text()))
            QTextCursor(block).setBlockFormat(style)
            block = block.next()

    def mark(self, marks: Iterable[tuple[Span, Mark]], current: Sequence[Span]) -> None:
        """The `current` spans stand out, and the first of them is scrolled to."""
        selections = []
        for span, mark in dict(marks).items():
            tone, line = mark.value
            style = QTextCharFormat()
            style.setBackground(tone.fill)
            style.setUnderlineStyle(line)
            style.setUnderlineColor(tone.ink)
            selections.append(self._selection(span, style))
        style = QTextCharFormat()
        style.setBackground(self.palette().highlight())
        style.setForeground(self.palette().highlightedText())
        self.setExtraSelections([*selections, *(self._selection(span, style) for span in current)])
        for start, _ in current[:1]:
            self.setTextCursor(self._cursor((start, start)))

    def _cursor(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._places[span[0]])
        cursor.setPosition(self._places[span[1]], QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _selection(self, span: Span, style: QTextCharFormat) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = self._cursor(span), style
        return selection


def direction_of(text: str) -> Qt.LayoutDirection:
    """By most of its letters, since an Arabic note may well begin with "BP"."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    backwards = kinds["AL"] + kinds["R"] > kinds["L"]
    return Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight
