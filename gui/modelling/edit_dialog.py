"""A dialog that makes one edit, and stays open with all that was typed if that is refused."""

from abc import abstractmethod

from PySide6.QtWidgets import QLayout, QWidget

from hdsb import HdsbError

from ..dialogs import Dialog
from .document import Document, Edit


class EditDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        title: str,
        *parts: QWidget | QLayout,
        confirm: str = "Apply",
    ) -> None:
        super().__init__(parent, title, *parts, confirm=confirm)
        self.document = document
        self._waiting = False
        self.widen(540)

    @abstractmethod
    def edit(self) -> tuple[str, Edit]:
        """The edit's title and the edit, with all that it needs read from the widgets now."""

    def submit(self) -> None:
        if self._waiting:
            return
        try:
            title, edit = self.edit()
        except HdsbError as error:
            self.refuse(error)
            return
        self._waiting = True
        self.document.edit(title, edit, self.accept, self._refused)

    def reject(self) -> None:
        # Once the edit is under way, Cancel could no longer keep its word.
        if not self._waiting:
            super().reject()

    def _refused(self, error: HdsbError) -> None:
        self._waiting = False
        self.refuse(error)
