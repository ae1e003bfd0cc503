"""The menu bar, and with it every keyboard shortcut."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from hdsb import Case, Kind
from hdsb.case.narration import narrate
from hdsb.network import Service

from .theme import SCHEMES
from .widgets import action, literal

if TYPE_CHECKING:
    from .window import Window


class MenuBar:
    def __init__(self, window: Window) -> None:
        self._window, self._desk = window, window.desk
        #: Actions that need a case on screen.
        self._on_case: list[QAction] = []
        #: Those of them that a learner never has, and has only with full support.
        self._clinicians: list[QAction] = []
        self._supporting: list[QAction] = []
        bar = window.menuBar()
        self._add_case(bar.addMenu("&Case"))
        self._add_edit(bar.addMenu("&Edit"))
        self._add_view(bar.addMenu("&View"))
        self._add_ward(bar.addMenu("&Ward"))
        action(bar.addMenu("&Help"), "&How it works", window.show_help, "F1")
        for signal in (self._desk.switched, self._desk.case_changed):
            signal.connect(self._enable)
        self._enable()

    def _add_case(self, menu: QMenu) -> None:
        cases = self._window.cases
        action(menu, "&New patient case…", partial(cases.new_case, Kind.PATIENT), "Ctrl+N")
        action(menu, "New &simulation…", partial(cases.new_case, Kind.SIMULATION), "Ctrl+Shift+N")
        action(menu, "E&xample case", cases.start_example)
        action(menu, "&All cases…", cases.list_cases, "Ctrl+O")
        action(menu, "I&mport a case…", cases.import_case)
        menu.addSeparator()
        self._on_case += [
            action(menu, "Copy &handover", cases.copy_handover, "Ctrl+Shift+C"),
            action(menu, "Save handover as &PDF…", cases.save_handover, "Ctrl+P"),
            results := action(menu, "&Import results (FHIR)…", cases.import_results, "Ctrl+I"),
            fhir := action(menu, "Export as &FHIR…", cases.export_fhir),
            export := action(menu, "&Export the case…", cases.export_case),
            menu.addSeparator(),
            policy := action(menu, "Use a polic&y file…", cases.choose_policy),
            bundled := action(menu, "Use the &bundled policy", cases.use_bundled_policy),
            menu.addSeparator(),
            rename := action(menu, "Correct the name or n&umber…", cases.rename),
            action(menu, "&Close the case", cases.close, "Ctrl+W"),
            action(menu, "&Delete the case…", cases.delete),
        ]
        self._bundled = bundled
        self._clinicians += [results, fhir, export, policy, bundled, rename]
        menu.addSeparator()
        action(menu, "Change initia&ls…", self._window.ask_initials)
        action(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _add_edit(self, menu: QMenu) -> None:
        window, commands = self._window, self._window.commands
        self.undo = action(menu, "", commands.undo, "Ctrl+Z")
        self.redo = action(menu, "", partial(commands.do, Case.redo), "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        self._on_case += [
            finding := action(menu, "Type a &finding", window.findings.entry.setFocus, "Ctrl+L"),
            action(menu, "Add a &note…", commands.add_note, "Ctrl+M"),
            action(menu, "Add a finding &outside the network…", partial(commands.add_note, True)),
            recommend := action(menu, "Recommend &Test", window.recommend, "Ctrl+R"),
        ]
        self._clinicians.append(finding)
        self._supporting.append(recommend)

    def _add_view(self, menu: QMenu) -> None:
        window, centre = self._window, self._window.centre
        graph = centre.network.graph
        views = [
            action(menu, "&Network", partial(window.show_tab, 0, graph), "Ctrl+1"),
            action(menu, "&Story", partial(window.show_tab, 1, centre.story.page), "Ctrl+2"),
            action(
                menu, "&Timeline", partial(window.show_tab, 2, centre.timeline.events), "Ctrl+3"
            ),
            action(menu, "&Differential", window.differential.rows.setFocus, "Ctrl+4"),
            action(menu, "Ne&xt step", window.next.focus_step, "Ctrl+5"),
            orders := action(menu, "&Orders", window.orders.rows.setFocus, "Ctrl+6"),
            menu.addSeparator(),
            action(
                menu, "&Find a node", partial(window.show_tab, 0, centre.network.search), "Ctrl+F"
            ),
            action(menu, "Zoom &in", partial(graph.zoom, 1.25), "Ctrl++", "Ctrl+="),
            action(menu, "Zoom o&ut", partial(graph.zoom, 1 / 1.25), "Ctrl+-"),
            action(menu, "Fit the &graph", graph.fit, "Ctrl+0"),
        ]
        self._on_case += views
        self._supporting += [each for each in views if each is not orders]
        menu.addSeparator()
        colours = menu.addMenu("&Colours")
        group = QActionGroup(colours)
        for scheme in SCHEMES:
            choose = partial(window.set_scheme, scheme)
            chosen = group.addAction(action(colours, f"&{scheme}", choose))
            chosen.setCheckable(True)
            chosen.setChecked(scheme == window.scheme)

    def _add_ward(self, menu: QMenu) -> None:
        self.out = {
            s: action(menu, f"&{s.title()} is out of service", partial(self._set_out, s))
            for s in Service
        }
        for chosen in self.out.values():
            chosen.setCheckable(True)
        self._on_case += self.out.values()
        menu.addSeparator()
        commands = self._window.commands
        self._on_simulation = [
            action(menu, "Step to the &next result", commands.step_clock, "F8"),
            action(menu, "Step &5 minutes", partial(commands.step_clock, 5), "Shift+F8"),
            reveal := action(menu, "&Reveal the hidden patient…", self._window.cases.reveal),
        ]
        self._clinicians += [*self.out.values(), reveal]
        menu.aboutToShow.connect(self._enable)

    def _set_out(self, service: Service) -> None:
        out = self.out[service].isChecked()
        self._window.commands.do(lambda case: self._desk.station.set_out(case, service, out))

    def _enable(self) -> None:
        case = self._desk.current
        for each in self._on_case:
            each.setEnabled(case is not None)
        for each in self._on_simulation:
            each.setEnabled(case is not None and case.is_simulation)
        self._bundled.setEnabled(bool(case and case.state.policy.digest))
        if case and case.state.play:
            for each in (*self._clinicians, *([] if case.state.supported else self._supporting)):
                each.setEnabled(False)
        for service, each in self.out.items():
            each.setChecked(case is not None and service in self._desk.station.ward_of(case).out)
        stacks = (case.log.undoable, case.log.redoable) if case else ((), ())
        for each, verb, stack in zip(
            (self.undo, self.redo), ("&Undo", "&Redo"), stacks, strict=True
        ):
            what = narrate(case.log, case.log.entry(stack[-1]))[:60] if case and stack else ""
            each.setText(f"{verb} {literal(what)}".strip())
            each.setEnabled(bool(stack))
