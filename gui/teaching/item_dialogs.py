"""The dialogs for one change, misleading result, outage, mark or second disease."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from hdsb import HdsbError, Network
from hdsb.case.completion import completions
from hdsb.errors import BadValueError
from hdsb.network import Service
from hdsb.network.names import fold
from hdsb.teaching.scenario import (
    CALL_FOR_HELP,
    Change,
    Mark,
    Misleading,
    Outage,
    Scenario,
    Verdict,
)
from hdsb.teaching.typed import describe_value, every_step, read_finding, step_label

from ..dialogs import Dialog, form, line_edit
from ..entry import Entry
from ..fields import Number, choice
from ..lists import FindingList, ItemList
from .fields import diagnosis_box


class _ItemDialog[T](Dialog):
    def __init__(
        self, parent: QWidget, title: str, keep: Callable[[T], None], *parts: QWidget | QLayout
    ) -> None:
        self._keep = keep
        super().__init__(parent, title, *parts, confirm="Keep")
        self.widen(560)

    def item(self) -> T:
        raise NotImplementedError

    def submit(self) -> None:
        try:
            self._keep(self.item())
        except HdsbError as error:
            self.refuse(error)
        else:
            self.accept()


class DiseaseDialog(_ItemDialog[str]):
    def __init__(
        self, network: Network, parent: QWidget, old: str | None, keep: Callable[[str], None]
    ) -> None:
        self.diagnosis = diagnosis_box(network, old or "")
        super().__init__(parent, "A second disease", keep, form(("Also has", self.diagnosis)))

    def item(self) -> str:
        return str(self.diagnosis.currentData())


class ChangeDialog(_ItemDialog[Change]):
    def __init__(
        self, network: Network, parent: QWidget, old: Change | None, keep: Callable[[Change], None]
    ) -> None:
        old = old or Change(at=10, reported=True)
        self.at = Number(old.at)
        self.findings = FindingList(network, "New findings", "None yet.", old.findings)
        self.develops = diagnosis_box(network, old.develops, "No new disease")
        self.announce = line_edit("", old.announce, "Nothing: the learner must notice")
        self.reported = QCheckBox("Tell the learner the new findings")
        self.reported.setChecked(old.reported)
        fields = form(
            ("At minute", self.at), ("Develops", self.develops), ("Announce", self.announce)
        )
        super().__init__(parent, "A change", keep, fields, self.findings, self.reported)

    def item(self) -> Change:
        if not self.findings.take_typed():
            raise BadValueError("Finish or clear the finding that you were typing.")
        develops, announce = self.develops.currentData(), self.announce.text().strip()
        if not (self.findings.values or develops or announce):
            raise BadValueError("Give a new finding, a disease or an announcement.")
        return Change(
            at=self.at.needed(),
            findings=self.findings.values,
            develops=develops,
            announce=announce,
            reported=self.reported.isChecked() and bool(self.findings.values),
        )


class MisleadingDialog(_ItemDialog[Misleading]):
    def __init__(
        self,
        network: Network,
        parent: QWidget,
        old: Misleading | None,
        keep: Callable[[Misleading], None],
    ) -> None:
        self._network = network
        self.reads = Entry("", "A finding and its wrong value", partial(completions, network))
        self.reads.setText(f"{old.finding} = {old.reads}" if old else "")
        self.corrected = Number(old.corrected_after if old else None, "Never")
        fields = form(("First reads", self.reads), ("Corrected after (minutes)", self.corrected))
        super().__init__(parent, "A misleading result", keep, fields)
        self.reads.submitted.connect(lambda: self.corrected.setFocus())

    def item(self) -> Misleading:
        node, value = read_finding(self._network, self.reads.text())
        return Misleading(finding=node, reads=value, corrected_after=self.corrected.above_zero())


class OutageDialog(_ItemDialog[Outage]):
    def __init__(self, parent: QWidget, old: Outage | None, keep: Callable[[Outage], None]) -> None:
        old = old or Outage(service=Service.IMAGING, at=0, minutes=60)
        self.service = choice(((service, service.title()) for service in Service), old.service)
        self.at, self.minutes = Number(old.at), Number(old.minutes)
        fields = form(
            ("Service", self.service), ("From minute", self.at), ("For (minutes)", self.minutes)
        )
        super().__init__(parent, "An outage", keep, fields)

    def item(self) -> Outage:
        service = Service(self.service.currentData())
        return Outage(service=service, at=self.at.value() or 0.0, minutes=self.minutes.needed())


class MarkDialog(_ItemDialog[Mark]):
    def __init__(
        self, network: Network, parent: QWidget, old: Mark | None, keep: Callable[[Mark], None]
    ) -> None:
        old = old or Mark(step=CALL_FOR_HELP, mark=Verdict.REQUIRED)
        labels = sorted((step_label(network, nodes) for nodes in every_step(network)), key=fold)
        self.step = choice(((label, label) for label in (CALL_FOR_HELP, *labels)), old.step)
        self.verdict = choice(((verdict, verdict.title()) for verdict in Verdict), old.mark)
        self.after, self.by = Number(old.after or None, "The start"), Number(old.by, "The end")
        self.why = line_edit("", old.why, "Shown in the debrief")
        fields = form(
            ("Step", self.step),
            ("Mark", self.verdict),
            ("From minute", self.after),
            ("By minute", self.by),
            ("Why", self.why),
        )
        super().__init__(parent, "A marked step", keep, fields)

    def item(self) -> Mark:
        return Mark(
            step=self.step.currentData(),
            mark=Verdict(self.verdict.currentData()),
            after=self.after.value() or 0.0,
            by=self.by.value(),
            why=self.why.text().strip(),
        )


def disease_list(network: Network, scenario: Scenario) -> ItemList[str]:
    note, edit = "None: the patient has no other.", partial(DiseaseDialog, network)
    return ItemList("Second diseases", note, scenario.also, lambda name: (name, ""), edit)


def change_list(network: Network, scenario: Scenario) -> ItemList[Change]:
    def describe(change: Change) -> tuple[str, str]:
        words = [f"Develops {change.develops}"] if change.develops else []
        words += [describe_value(network, *pair) for pair in change.findings.items()]
        told = "The findings are reported." if change.reported else ""
        what = "; ".join(words) or "An announcement"
        return f"Minute {change.at:g}: {what}", f"{change.announce} {told}".strip()

    note, edit = "Such as a deterioration.", partial(ChangeDialog, network)
    return ItemList("Changes in the patient", note, scenario.changes, describe, edit)


def misleading_list(network: Network, scenario: Scenario) -> ItemList[Misleading]:
    def describe(wrong: Misleading) -> tuple[str, str]:
        after = wrong.corrected_after
        fate = "Never corrected" if after is None else f"Corrected {after:g} minutes after it comes"
        return describe_value(network, wrong.finding, wrong.reads), fate

    note = "A first result that is wrong. A repeat tells the truth."
    edit = partial(MisleadingDialog, network)
    return ItemList("Misleading results", note, scenario.misleading, describe, edit)


def outage_list(scenario: Scenario) -> ItemList[Outage]:
    def describe(outage: Outage) -> tuple[str, str]:
        return outage.service.title(), f"From minute {outage.at:g}, for {outage.minutes:g} minutes"

    note = "Such as the scanner going down."
    return ItemList("Outages", note, scenario.outages, describe, OutageDialog)


def mark_list(network: Network, scenario: Scenario) -> ItemList[Mark]:
    def describe(mark: Mark) -> tuple[str, str]:
        return f"{mark.mark.title()}: {mark.step}{mark.window}", mark.why

    note = "Mark steps as required, acceptable or harmful. Marks override the network's opinion."
    return ItemList("Marked steps", note, scenario.marks, describe, partial(MarkDialog, network))
