"""The Next pane: the step most worth its cost, ready to answer or order, and the runners-up."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QWidget

from hdsb import Priority
from hdsb.inquiry.situation import Pace
from hdsb.inquiry.step import Step
from hdsb.network import Stage

from .commands import Commands
from .context_menus import add_values
from .presenter import Shown
from .rows import Row, Rows
from .theme import Tone
from .widgets import STRETCH, Panel, Text, button, column, literal, row

_MOST_ANSWERS = 4
_MOST_LETTERS = 24


class NextView(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._shown: Shown | None = None
        self._step: Step | None = None
        self._states: tuple[str, ...] = ()
        self.question = Text(bold=True, most=150)
        self.why = Text(most=190)
        # Room for two lines each, so that the buttons stay under the mouse between questions.
        for text in (self.question, self.why):
            text.setMinimumHeight(2 * text.fontMetrics().lineSpacing())
        self.answers = [button("", partial(self._answer, i)) for i in range(_MOST_ANSWERS)]
        self.choices = QPushButton("Answer")
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_answers)
        self.choices.setMenu(self._menu)
        self.results = button("Enter results…", self._value)
        self.unknown = button("Unknown", self._unknown)
        self.value = button(
            "Value…", self._value, "Enter a number or a result that you already have"
        )
        self.order = button("", self._order)
        self.priority = QComboBox()
        self.priority.setAccessibleName("Priority")
        for priority in reversed(Priority):
            self.priority.addItem(priority.title(), priority.value)
        self.what_if = button(
            "What if…", self._what_if, "Preview each result, without changing the case"
        )
        for each in (*self.answers, self.unknown, self.value, self.what_if):
            each.setMinimumWidth(44)
        self.card = Panel(Tone.ORANGE)
        column(
            self.question,
            self.why,
            row(*self.answers, self.choices, self.results, self.unknown),
            row(self.order, self.priority, self.value, self.what_if),
            parent=self.card,
            margin=7,
        )
        self.card.hide()
        self.advice = Text(bold=True)
        self.rows = Rows("Next steps", selected=Tone.ORANGE)
        self.pace = QComboBox()
        self.pace.setAccessibleName("Pace")
        self.pace.setToolTip(
            "How far the suggestions go. Open risks are followed up at every pace."
        )
        for pace in Pace:
            self.pace.addItem(pace.title(), pace.value)
        self.pace.activated.connect(self._set_pace)
        heading = row(Text("Next", bold=True), STRETCH, self.pace)
        self.policy = Text()
        self.policy.hide()
        column(heading, self.policy, self.card, self.advice, self.rows, parent=self)
        self.rows.picked.connect(self._picked)
        self.rows.entered_row.connect(self._entered)
        self.rows.clicked.connect(lambda index: self._complain(self.rows.rows[index.row()].key))

    def present(self, shown: Shown) -> None:
        self._shown, step = shown, shown.step
        previous, self._step = self._step, step
        self.pace.setCurrentIndex(list(Pace).index(shown.log.state.pace))
        self.pace.setEnabled(not shown.log.state.closed)
        self.policy.say(shown.now.policy_note if shown.now else "")
        self.card.setVisible(step is not None)
        settled = shown.now and shown.now.settled
        advice = "" if step else shown.now.advice if shown.now else shown.absence
        self.advice.say(advice, Tone.GREEN if settled else Tone.PLAIN)
        waiting = shown.now and not (shown.now.has_complaint or shown.steps)
        complaints = shown.log.network.complaints if waiting else {}
        offered = [Row(key, label, "+") for key, label in complaints.items()]
        self.rows.fill([_row(each) for each in shown.steps] or offered)
        self.rows.select(step and step.node)
        if step:
            self._offer(step)
        if not (step and previous and step.node == previous.node):
            self.priority.setCurrentIndex(0)

    def _set_pace(self) -> None:
        self._commands.do(lambda case: case.set_pace(self.pace.currentData()))
        self.pace.setCurrentIndex(list(Pace).index(self._commands.case.state.pace))

    def _entered(self, key: Hashable) -> None:
        self._complain(key)
        self.focus_step()

    def focus_step(self) -> None:
        buttons: list[QPushButton] = [
            *self.answers,
            self.choices,
            self.results,
            self.order,
            self.value,
        ]
        next((each for each in buttons if each.isVisible()), self.rows).setFocus()

    def _offer(self, step: Step) -> None:
        case = self._commands.case
        node = case.network.nodes[step.node]
        test = node.stage is Stage.TEST
        self.question.put(step.label if len(step.nodes) > 1 else step.question)
        price = step.price.replace(" ", "\N{NO-BREAK SPACE}", 1)
        self.why.put(f"{step.why}. {price[0].upper()}{price[1:]}.")
        labels = list(map(node.state_label, node.states))
        brief = len(labels) <= _MOST_ANSWERS and sum(map(len, labels)) <= _MOST_LETTERS
        self._states = node.states if brief and len(step.nodes) == 1 else ()
        self.choices.setVisible(not brief and len(step.nodes) == 1)
        self.results.setVisible(len(step.nodes) > 1)
        self.value.setVisible(len(step.nodes) == 1)
        for i, answer in enumerate(self.answers):
            answer.setVisible(i < len(self._states))
            if i < len(self._states):
                answer.setText(literal(labels[i]))
                answer.setToolTip(node.measure.show_range(node.states[i]) if node.measure else "")
        # "Unknown" on a repeat would wipe out the value that is on record.
        self.unknown.setVisible(not step.repeat)
        self.order.setText(self._commands.order_verb(step.node))
        self.order.setVisible(test or case.is_simulation)
        self.priority.setVisible(test)
        self.what_if.setVisible(not step.repeat)
        # In a scenario, only the patient answers.
        for each in (*self.answers, self.choices, self.results, self.unknown, self.value):
            each.setVisible(not (case.state.play or each.isHidden()))

    def _list_answers(self) -> None:
        self._menu.clear()
        if self._step:
            add_values(
                self._commands, self._menu, self._commands.case.network.nodes[self._step.node]
            )

    def _complain(self, key: Hashable) -> None:
        if isinstance(key, tuple):
            self._commands.observe([key[0]], key[1])

    def _picked(self, node: Hashable) -> None:
        if self._shown and isinstance(node, str):
            self._commands.presenter.choose(next(s for s in self._shown.steps if s.node == node))

    def _answer(self, i: int) -> None:
        if self._step:
            self._commands.observe([self._step.node], self._states[i])

    def _unknown(self) -> None:
        if self._step:
            self._commands.observe(self._step.nodes, None)

    def _value(self) -> None:
        if self._step:
            self._commands.enter_values(self._step.nodes)

    def _order(self) -> None:
        if self._step:
            self._commands.order(self._step.node, Priority(self.priority.currentData()))

    def _what_if(self) -> None:
        if self._step:
            self._commands.what_if(*self._step.nodes)


def _row(step: Step) -> Row:
    mark = "⚠" if step.addresses_risk else "↻" if step.repeat else ""
    return Row(
        step.node, step.label, mark, aside=f"cost {step.cost:g}", hint=f"{step.why} ({step.price})"
    )
