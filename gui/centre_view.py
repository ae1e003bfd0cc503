"""The Network, Story and Timeline tabs. Only the one in sight is drawn."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QTabWidget, QWidget

from hdsb.case import Log
from hdsb.case import events as ev
from hdsb.case.completion import MOST, Completion, matching_nodes
from hdsb.case.narration import narrate
from hdsb.case.times import clock_time

from . import pages
from .commands import Commands
from .context_menus import node_menu
from .dialogs import page
from .entry import Entry
from .graph_view import GraphView
from .plot_view import PlotView
from .presenter import Shown
from .rows import Row, Rows
from .theme import Tone
from .timeline_plot import plot
from .widgets import button, column, row

_MOST_EVENTS = 1000


class NetworkTab(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.graph = GraphView(commands.presenter.worker)
        self.search = Entry("Find a node", "Find a node…", self._suggest)
        zooms = [
            button("−", lambda: self.graph.zoom(1 / 1.25), "Zoom out"),
            button("+", lambda: self.graph.zoom(1.25), "Zoom in"),
            button("Fit", self.graph.fit, "Show the whole graph"),
        ]
        for each, name in zip(zooms, ("Zoom out", "Zoom in", "Fit"), strict=True):
            each.setAccessibleName(name)
            each.setAutoRepeat(True)
            each.setFixedWidth(40)
        column(row(self.search, *zooms), self.graph, parent=self, margin=4)
        self.search.submitted.connect(self._find)
        self.graph.node_picked.connect(commands.presenter.select)
        self.graph.menu_requested.connect(self._menu)

    def present(self, shown: Shown) -> None:
        self.graph.present(shown)

    def _suggest(self, text: str) -> list[Completion]:
        nodes = matching_nodes(self._commands.case.network, text)[:MOST]
        return [Completion(node.label, "", True) for node in nodes]

    def _find(self, text: str) -> None:
        network = self._commands.case.network

        def find() -> None:
            matches = matching_nodes(network, text)
            exact = [node for node in matches if node.label == text]
            name = (exact or matches or [network.nodes[text]])[0].id
            self._commands.presenter.select(name)
            self.search.replace_text("")
            self.graph.setFocus()
            if name in self.graph.nodes:
                self.graph.centerOn(self.graph.nodes[name])

        self._commands.desk.attempt(find)

    def _menu(self, node: str, place: QPoint) -> None:
        node_menu(self._commands, node).popup(place)


class StoryTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.page = page("Story")
        self._html = ""
        column(self.page, parent=self, margin=4)

    def present(self, shown: Shown) -> None:
        if shown.figures and shown.explained:
            html = pages.story(shown.figures, *shown.explained)
        else:
            html = "There is no diagnosis to explain." if shown.figures else shown.absence
        if html != self._html:
            self._html = html
            self.page.setHtml(html)


class TimelineTab(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._plotted: object = None
        self.picture = PlotView(commands.desk.background, "Plot of the probabilities over time")
        self.events = Rows("Events")
        layout = column(self.picture, self.events, parent=self, margin=4)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)

    def present(self, shown: Shown) -> None:
        log = shown.log
        self.events.fill(
            [
                Row(
                    entry.number,
                    narrate(log, entry),
                    "↶" if entry.number in log.undone else "",
                    aside=f"{_author(log, entry)}  {clock_time(entry.at, shown.at)}",
                    tone=Tone.GREY if entry.number in log.undone else Tone.PLAIN,
                    hint="Undone" if entry.number in log.undone else "",
                )
                for entry in reversed(log.entries[-_MOST_EVENTS:])
            ]
        )
        self._plot(shown)

    def _plot(self, shown: Shown) -> None:
        now, evidence = shown.figures, shown.log.state.evidence
        if now is None:
            self._plotted = None
            self.picture.show_plot(None, absence=shown.absence)
        elif evidence is not self._plotted:
            self._plotted = evidence
            self.picture.show_plot(partial(plot, now))


def _author(log: Log, entry: ev.Entry) -> str:
    """No laboratory has heard of a patient's order, so none may seem to have started it."""
    guessed = isinstance(entry.event, ev.Started) and log.header.kind is ev.Kind.PATIENT
    return "estimated" if guessed else entry.by


class CentreView(QTabWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.network, self.story, self.timeline = (
            NetworkTab(commands),
            StoryTab(),
            TimelineTab(commands),
        )
        self._tabs = self.network, self.story, self.timeline
        self._shown: Shown | None = None
        self.tabBar().setAccessibleName("Views of the case")
        for tab, title in zip(self._tabs, ("Network", "Story", "Timeline"), strict=True):
            self.addTab(tab, title)
        self.currentChanged.connect(lambda: self._shown and self.present(self._shown))

    def present(self, shown: Shown) -> None:
        self._shown = shown
        # A learner's attempt adds a tab of its own, which follows the case by itself.
        if self.currentIndex() < len(self._tabs):
            self._tabs[self.currentIndex()].present(shown)
