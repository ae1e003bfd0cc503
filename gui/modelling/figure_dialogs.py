"""Dialogs that give a finding's table in fewer figures."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hdsb import HdsbError, Network
from hdsb.editing.accuracy import Accuracy, accuracy, set_accuracy
from hdsb.editing.rules import Line, rule_from, set_rule
from hdsb.editing.typed import read_probability, show_figure, show_number, show_percent

from ..dialogs import form, line_edit
from ..fields import choice
from ..theme import Tone
from ..widgets import STRETCH, Text, button, row
from .document import Document, Edit
from .edit_dialog import EditDialog
from .typed_grid import TypedGrid

#: A smaller difference between a table and its rule is rounding.
_ROUNDING = 1e-9


class AccuracyDialog(EditDialog):
    """For a node with at least one parent."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        node = self._node = document.node
        parents = [document.network.nodes[name] for name in node.parents]
        self._causes = [
            (p, s) for p in parents for s in p.states if s != p.normal or not p.states[1:]
        ]
        self.cause = choice((str(i), p.describe(s)) for i, (p, s) in enumerate(self._causes))
        self.sensitivity = line_edit("Sensitivity", placeholder="such as 0.9 or 90%")
        self.specificity = line_edit("Specificity", placeholder="such as 0.9 or 90%")
        self.now = Text()
        fields = form(
            ("As a test for", self.cause),
            ("Sensitivity", self.sensitivity),
            ("Specificity", self.specificity),
        )
        fields.addRow("", self.now)
        heading = Text(node.label, bold=True, most=200)
        negative = f" A negative result is {node.describe(node.normal)}." if node.normal else ""
        others = " Both figures hold on average over the other parents." * (len(parents) > 1)
        note = Text(f"A blank figure stays as it is.{negative}{others}", Tone.GREY, most=500)
        super().__init__(parent, document, "Sensitivity and specificity", heading, fields, note)
        self.cause.currentIndexChanged.connect(self._look_up)
        self.finished.connect(lambda: document.drawing.drop("accuracy"))
        self.sensitivity.setFocus()
        self._look_up()

    def edit(self) -> tuple[str, Edit]:
        typed = {"sensitivity": self.sensitivity.text(), "specificity": self.specificity.text()}
        given = {k: read_probability(text, k.title()) for k, text in typed.items() if text.strip()}
        test = self._test()

        def edit(network: Network) -> Network:
            wanted = replace(accuracy(network, *test), **given)
            return set_accuracy(network, *test, wanted) if given else network

        return f"set the sensitivity and specificity of {self._node.label}", edit

    def _test(self) -> tuple[str, str, str]:
        cause, state = self._causes[self.cause.currentIndex()]
        return self._node.id, cause.id, state

    def _look_up(self) -> None:
        network, test = self.document.network, self._test()

        def show(now: Accuracy) -> None:
            figures = map(show_percent, (now.sensitivity, now.specificity))
            self.now.put("Now: sensitivity {}, specificity {}".format(*figures))

        self.now.put("…")
        self.document.drawing.ask("accuracy", lambda: accuracy(network, *test), show, self.refuse)


class RuleDialog(EditDialog):
    """`misfit` is the most by which these lines, as they come, would change the table."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        levels: Sequence[str],
        lines: Sequence[Line],
        misfit: float,
    ) -> None:
        node, self._node, self._levels, self._lines = document.node, document.node, levels, lines
        self._labels = [line.describe(document.network) for line in lines]
        headings = "How it comes about", *map(node.state_label, levels)
        texts = [[*map(show_number, line.figures)] for line in lines]
        self.grid = TypedGrid("Strengths", headings, self._labels, texts)
        self.factors = button("Add factors on the odds", self._show_factors)
        if all(line.idle for line in lines if line.is_factor):
            self.grid.show_lines(sum(not line.is_factor for line in lines))
        else:
            self.factors.hide()
        self.grid.setColumnWidth(0, 380)
        words = Text(
            f"A strength is the chance that this cause alone brings about that state of "
            f"{node.label}. The leak stands for all other causes."
            + " Of several states, the one furthest right wins."
            * (len(levels) > 1)
        )
        warning = Text(tone=Tone.ORANGE)
        warning.say(
            "The table does not follow such a rule now. These strengths are read off it, and as "
            f"they stand would change a figure by up to {show_figure(misfit, 2)}."
            * (misfit > _ROUNDING)
        )
        parts = words, warning, self.grid, row(self.factors, STRETCH)
        super().__init__(parent, document, "Noisy-OR strengths", *parts)
        self.resize(720, 460)

    def edit(self) -> tuple[str, Edit]:
        lines = []
        for at, (line, texts) in enumerate(zip(self._lines, self.grid.texts(), strict=True)):
            for column, text in enumerate(texts):
                try:
                    line = line.typed(column, text)
                except HdsbError as error:
                    self.grid.go_to(at, column + 1)
                    self.grid.setFocus()
                    raise HdsbError(f"In the line “{self._labels[at]}”: {error}") from None
            lines.append(line)
        node, rule = self._node, rule_from(self._levels, lines)
        return f"set the strengths of {node.label}", lambda net: set_rule(net, node.id, rule)

    def _show_factors(self) -> None:
        self.grid.show_lines(len(self._lines))
        self.grid.setColumnWidth(0, 380)
        self.grid.setFocus()
        self.factors.hide()
