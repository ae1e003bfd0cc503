"""The Differential pane."""

import math

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox, QWidget

from hdsb import Assessment
from hdsb.reasoning import wording
from hdsb.reasoning.differential import Candidate
from hdsb.reasoning.explanation import Weight
from hdsb.reasoning.wording import listing, percent

from .commands import Commands
from .context_menus import node_menu
from .presenter import Shown
from .rows import Row, Rows
from .theme import Tone
from .widgets import STRETCH, Text, button, column, row

Key = tuple[str, str | None]
#: Lighter findings are only counted here. In the Story tab, their weight stands beside them.
_WEIGHTY = math.log(1.5)
_RANKING_INDEX = "RI, the ranking index, is high when one abnormal state stands out."


class DifferentialView(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._shown: Shown | None = None
        self.scope = QComboBox()
        self.scope.setAccessibleName("What the differential lists")
        self.scope.addItems(["Diagnoses", "All conditions"])
        self.scope.setToolTip("Diagnoses by probability, or all that is suspected by ranking index")
        self.sources = button(
            "Sources", commands.show_sources, "Who this network is for, and its sources"
        )
        self.status = Text(bold=True, most=160)
        self.rows = Rows("Differential", selected=Tone.RED)
        self.reasons = Text(most=190)
        self.risks = Text(tone=Tone.RED, bold=True)
        self.caveat = Text(tone=Tone.ORANGE, scale=0.92, most=160)
        self.not_covered = Text(tone=Tone.GREY, scale=0.92, most=300)
        heading = row(Text("Differential", bold=True), STRETCH, self.scope, self.sources)
        limits = self.risks, self.caveat, self.not_covered
        column(heading, self.status, self.rows, self.reasons, *limits, parent=self)
        self.scope.currentIndexChanged.connect(lambda: self._shown and self.present(self._shown))
        self.rows.picked.connect(lambda key: commands.presenter.select(*key))
        self.rows.offer_menu(self._menu)

    def present(self, shown: Shown) -> None:
        self._shown, now = shown, shown.figures
        if now is None:
            self.rows.fill([], shown.absence)
        else:
            rows = _conditions(now) if self.scope.currentIndex() else _diagnoses(now)
            self.rows.fill(rows, "The findings bear on none of this network's diagnoses.")
        node, state = shown.selected or ("", None)
        keys = (r.key for r in self.rows.rows if isinstance(r.key, tuple) and r.key[0] == node)
        self.rows.select(
            next((key for key in keys if None in (state, key[1]) or state == key[1]), None)
        )
        self.status.say(*_status(shown))
        self.reasons.say(_reasons(shown))
        risks = [risk.label for risk in shown.now.open_risks] if shown.now else []
        self.risks.say(f"⚠ Not excluded: {', '.join(risks)}" if risks else "")
        about = shown.log.network.about
        self.caveat.say(about.caveat)
        self.not_covered.put(wording.not_covered(about.not_covered))

    def _menu(self, key: Key, place: QPoint) -> None:
        node_menu(self._commands, *key).popup(place)


def _diagnoses(now: Assessment) -> list[Row]:
    marks: dict[tuple[str, str], tuple[str, str]] = {}
    if revision := now.revision:
        marks |= {c.key: ("+", "new") for c in revision.entered}
        marks |= {m.key: ("▲", f"up from {percent(m.before)}") for m in revision.rose}
        marks |= {m.key: ("▼", f"down from {percent(m.before)}") for m in revision.fell}

    def line(candidate: Candidate) -> Row:
        mark, movement = marks.get(candidate.key, ("", ""))
        confirmed = candidate.key in now.state.confirmed
        # Unmarked, a risk that someone has closed would pass for one that is excluded.
        closed = None if candidate.open_risk else now.state.closed_risks.get(candidate.key)
        signs = "✓ " * confirmed + "⚠ " * candidate.open_risk
        facts = (
            movement and revision and f"{movement.capitalize()} after {revision.event}",
            "Can't-miss, and not excluded" if candidate.open_risk else "",
            "Diagnosed" if confirmed else "",
            f"Closed by the clinician: {closed.reason}" if closed else "",
            _RANKING_INDEX,
        )
        return Row(
            candidate.key,
            signs + candidate.label + (" (closed)" if closed else ""),
            mark,
            percent(candidate.probability),
            f"RI {wording.index(candidate.ranking_index)}",
            tone=Tone.RED if candidate.open_risk else Tone.PLAIN,
            bar=candidate.probability,
            hint="\n".join(fact for fact in facts if fact),
        )

    return list(map(line, now.differential))


def _conditions(now: Assessment) -> list[Row]:
    new = now.revision.hypotheses_entered if now.revision else frozenset()
    return [
        Row(
            (h.node, None),
            h.label,
            "+" if h.node in new else "",
            percent(h.probability),
            f"RI {wording.index(h.ranking_index)}",
            bar=h.probability,
            hint=_RANKING_INDEX,
        )
        for h in now.hypotheses
    ]


def _status(shown: Shown) -> tuple[str, Tone]:
    state = shown.log.state
    labels = ", ".join(state.network.diagnoses[key].label for key in state.confirmed)
    if shown.now and shown.now.reopened:
        return f"Differential reopened. {f'Was diagnosed: {labels}' if labels else ''}", Tone.RED
    if labels:
        return f"✓ Diagnosed: {labels}. Still watched.", Tone.GREEN
    left = shown.figures.revision.left if shown.figures and shown.figures.revision else ()
    return f"Just left the list: {listing((c.label for c in left), 3)}" if left else "", Tone.GREY


def _brief(weight: Weight) -> str:
    return weight.label.replace(": ", " – ")


def _reasons(shown: Shown) -> str:
    if shown.explained is None:
        return ""
    candidate, why = shown.explained
    sides = [
        f"{side} {candidate.label}: {listing(map(_brief, every), min(weighty, 2))}"
        for side, every in (("For", why.supporting), ("Against", why.opposing))
        if (weighty := sum(abs(weight.weight) >= _WEIGHTY for weight in every))
    ]
    return "\n".join(sides) or f"No finding weighs much for or against {candidate.label}."
