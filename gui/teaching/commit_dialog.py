"""The dialog in which a learner ends an attempt with a diagnosis and a confidence."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hdsb import Case
from hdsb.reasoning.model import Key
from hdsb.reasoning.wording import listing
from hdsb.teaching.attempt import commit, percents_of

from ..desk import Desk
from ..dialogs import Dialog, form
from ..theme import Tone
from ..widgets import Text
from .fields import diagnosis_box, percent_box

_UNLISTED_PERCENT = 50


class CommitDialog(Dialog):
    """Starts at `key`, or else at the head of the learner's own differential."""

    def __init__(
        self, parent: QWidget, desk: Desk, case: Case, done: Callable[[], object], key: Key | None
    ) -> None:
        self._desk, self._case, self._done = desk, case, done
        self._percents = percents_of(case.log)
        key = key or next(iter(self._percents), None)
        label = case.network.diagnoses[key].label if key else ""
        self.diagnosis = diagnosis_box(case.network, label, "Choose…")
        self.confidence = percent_box("Confidence", _UNLISTED_PERCENT)
        note = "This ends the attempt, and cannot be undone."
        if pending := [order.label for order in case.state.pending]:
            note += f" You will not see: {listing(pending, 4)}."
        fields = form(("Diagnosis", self.diagnosis), ("Confidence", self.confidence))
        parts = fields, Text(note, Tone.ORANGE if pending else Tone.GREY)
        super().__init__(parent, "Commit to a diagnosis", *parts, confirm="Commit")
        self._offered = _UNLISTED_PERCENT
        self.diagnosis.currentIndexChanged.connect(self._offer_confidence)
        self._offer_confidence()

    def submit(self) -> None:
        self.confidence.interpretText()
        percent = self.confidence.value()

        def committed() -> None:
            self.accept()
            self._done()

        if key := self._key():
            self._desk.act(self._case, lambda c: commit(c, key, percent), committed, self.refuse)
        else:
            self.refuse("Choose a diagnosis.")

    def _key(self) -> Key | None:
        label, diagnoses = self.diagnosis.currentData(), self._case.network.diagnoses
        return next((key for key, each in diagnoses.items() if each.label == label), None)

    def _offer_confidence(self) -> None:
        """The confidence is scored, so it must not be another diagnosis's. A typed one stands."""
        if (key := self._key()) and self.confidence.value() == self._offered:
            self._offered = self._percents.get(key, _UNLISTED_PERCENT)
            self.confidence.setValue(self._offered)
