"""Dialogs that start, name and find cases."""

import secrets
from datetime import UTC, datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from hdsb import Case, HdsbError, Kind, Network
from hdsb.case import events as ev
from hdsb.case.packing import pack_network
from hdsb.case.store import Listed
from hdsb.case.times import clock_time
from hdsb.network import DEFAULT_NETWORK
from hdsb.network.names import fold
from hdsb.reasoning.model import model_of
from hdsb.reasoning.wording import not_covered
from hdsb.ward.patient import new_simulation

from .desk import Desk
from .dialogs import Dialog, form, line_edit
from .identity import Identity
from .network_box import NetworkBox, Source, opened
from .rows import Row, Rows
from .theme import Tone
from .widgets import Text, button

MOST_LISTED = 200
_NAMELESS = "Give a name or a record number, so that results reach the right patient."


class NewCaseDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, kind: Kind, source: Source = "") -> None:
        self._desk, self._kind = desk, kind
        self._network: Network | None = None
        self._submitted = False
        self._queried = "", ""
        self.name, self.record = line_edit("Name"), line_edit("Record number")
        self.seed = QSpinBox(maximum=ev.MAX_SEED)
        self.seed.setValue(secrets.randbelow(10_000))
        self.networks, self.complaints = NetworkBox(), QComboBox()
        self.scope = Text(tone=Tone.GREY, most=700)
        self.scope.setMinimumHeight(6 * self.scope.fontMetrics().height())
        self.scope.setAlignment(Qt.AlignmentFlag.AlignTop)
        browse = button("Open a network file…", self.networks.browse)
        self.seed.setToolTip("The same seed gives the same hidden patient.")
        patient = kind is Kind.PATIENT
        fields = form(
            ("Name", self.name),
            ("Record number", self.record),
            ("Network", self.networks),
            ("Presenting complaint", self.complaints),
            ("Seed", self.seed),
            hidden=[self.seed] if patient else [self.name, self.record, self.complaints],
        )
        fields.insertRow(3, "", browse)
        title = "New patient case" if patient else "New simulation"
        super().__init__(parent, title, fields, self.scope, confirm="Start")
        self.setTabOrder(self.networks, browse)
        self.widen(560)
        self.networks.use(source or DEFAULT_NETWORK)
        self.networks.changed.connect(self._load)
        self.finished.connect(lambda: desk.background.drop("network"))
        self._load()

    def submit(self) -> None:
        network = self._network
        self._submitted = network is None and not self.error.text()
        if network is None:
            return
        if self._kind is Kind.SIMULATION:
            desk = self._desk
            desk.background.ask(
                "network",
                partial(new_simulation, network, self.seed.value(), desk.station.user),
                lambda case: desk.start(case, done=self.accept, failed=self.refuse),
                self.refuse,
            )
        elif doubt := self._doubt():
            self.refuse(doubt)
        else:
            self._desk.start(Case(network), self._fill, self.accept, self.refuse)

    def _doubt(self) -> str:
        """What stands against starting. A case that may be a duplicate is queried only once."""
        name, record = fold(self.name.text()), fold(self.record.text())
        if not (name or record):
            return _NAMELESS
        queried, self._queried = self._queried, (name, record)
        found = self._desk.station.store.search(record or name) if queried != self._queried else []
        for listed in found:
            same = fold(listed.record) == record if record else fold(listed.name) == name
            if same and not listed.closed:
                return f"{listed.who} has an open case, under Cases. Press Start again for another."
        return ""

    def _fill(self, case: Case) -> None:
        case.identify(self.name.text(), self.record.text())
        if complaint := self.complaints.currentData():
            case.record(ev.Observed((case.reading(*complaint),)))

    def _load(self) -> None:
        source = self.networks.source
        self._network = None
        self.error.say("")
        self.complaints.clear()
        self.scope.put("Loading…")
        self._desk.background.ask("network", lambda: ready(source), self._loaded, self._failed)

    def _failed(self, error: HdsbError) -> None:
        self._submitted = False
        self.scope.put("")
        self.refuse(error)

    def _loaded(self, network: Network) -> None:
        self._network, about = network, network.about
        self.scope.put(f"{network.title}. For: {about.scope}\n{not_covered(about.not_covered)}")
        # A dialog does not grow for wrapped text, and this text ends with what is not covered.
        self.scope.setMinimumHeight(self.scope.heightForWidth(self.scope.width()))
        self.complaints.addItem("I will enter it next")
        for finding, label in network.complaints.items():
            self.complaints.addItem(label, finding)
        if self._submitted:
            self.submit()


def ready(source: Source) -> Network:
    """Load a network, and do ahead all that its first case would otherwise wait for."""
    network = opened(source)
    model_of(network)
    pack_network(network)
    return network


class RenameDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        self._desk, self._case = desk, case
        self.name = line_edit("Name", case.state.name)
        self.record = line_edit("Record number", case.state.record)
        fields = form(("Name", self.name), ("Record number", self.record))
        super().__init__(
            parent, "Correct the name or number", Identity(case.log), fields, confirm="Save"
        )

    def submit(self) -> None:
        names = self.name.text(), self.record.text()
        if "".join(names).strip():
            self._desk.act(self._case, lambda case: case.identify(*names), self.accept, self.refuse)
        else:
            self.refuse(_NAMELESS)


class CaseListDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        self._desk = desk
        self.search = line_edit("Search", placeholder="Search by name, record number or diagnosis")
        self.cases = Rows("Cases")
        self.count = Text(tone=Tone.GREY)
        super().__init__(parent, "Cases", self.search, self.cases, self.count, confirm="Open")
        self.resize(760, 540)
        self.cases.follow(self.search)
        self.search.textChanged.connect(self._list)
        self.cases.entered_row.connect(self.submit)
        self._list()

    def submit(self) -> None:
        if chosen := self.cases.current:
            self.accept()
            self._desk.open(str(chosen.key))

    def _list(self) -> None:
        self._desk.attempt(self._search, self.refuse)

    def _search(self) -> None:
        found = self._desk.station.store.search(self.search.text(), limit=MOST_LISTED + 1)
        now = datetime.now(UTC)
        self.cases.fill([_row(listed, now) for listed in found[:MOST_LISTED]], "No case matches.")
        if found and not self.cases.current:
            self.cases.select(found[0].id)
        more = len(found) > MOST_LISTED
        self.count.say(f"These are the first {MOST_LISTED}. Search to find others." if more else "")


def _row(listed: Listed, now: datetime) -> Row:
    facts = (
        "Unstable" if "unstable" in listed.needs else "",
        listed.alert,
        "Patient case" if listed.kind == Kind.PATIENT else "Simulation",
        listed.title,
        "closed" if listed.closed else "",
    )
    orders = f"{listed.overdue} overdue" if listed.overdue else f"{listed.pending} pending"
    tone = (
        Tone.RED
        if listed.alert or listed.unstable
        else Tone.ORANGE
        if listed.overdue
        else Tone.PLAIN
    )
    return Row(
        listed.id,
        listed.who,
        mark="⚠" if listed.needs else "",
        figure=orders if listed.pending else "",
        aside=clock_time(datetime.fromtimestamp(listed.changed, UTC), now),
        detail=" · ".join(filter(None, facts)),
        tone=Tone.GREY if listed.closed else tone,
    )
