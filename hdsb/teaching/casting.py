"""From a scenario's words to its one patient, its script and its marks, or to what is wrong."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from ..errors import BadValueError, HdsbError
from ..inquiry.situation import Terms
from ..network import Network, Node, Role, Stage
from ..network.names import Names, fold
from ..reasoning.model import Key
from ..reasoning.wording import duration
from ..ward import script as scripts
from .drawing import after, diseases, draw
from .scenario import CALL_FOR_HELP, Change, Scenario, Value, Verdict, network_of, window_text
from .typed import read_scenario_value, step_label

#: Minutes for a step to which the network gives none, so that time adds up.
LEAST_MINUTES = {Stage.HISTORY: 0.5, Stage.EXAMINATION: 1.0, Stage.TEST: 1.0}

#: Each node's state, and its number if it has one.
Values = dict[str, tuple[str, float | None]]


class ScenarioError(HdsbError):
    """A scenario that cannot be played, with everything that stands in the way."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


class Marked(msgspec.Struct, frozen=True):
    """A `Mark` on the results of one order, or with no `nodes` on calling for help."""

    nodes: tuple[str, ...]
    label: str
    verdict: Verdict
    after: float
    by: float | None
    why: str

    def covers(self, minute: float) -> bool:
        return self.after <= minute and (self.by is None or minute <= self.by)

    @property
    def window(self) -> str:
        return window_text(self.verdict, self.after, self.by)


class Answer(msgspec.Struct, frozen=True):
    """The hidden truth, and the educator's marks."""

    diagnosis: Key
    also: tuple[Key, ...]
    #: The minute from which the patient has each new disease.
    develops: tuple[tuple[float, Key], ...]
    marks: tuple[Marked, ...]

    def accepted(self, minute: float) -> list[Key]:
        """The diagnoses that count as right by this minute."""
        return [self.diagnosis, *(key for start, key in self.develops if start <= minute)]

    def mark_on(self, nodes: tuple[str, ...], minute: float) -> Marked | None:
        """The mark on a step at this minute. A required step that is late is still required."""
        own = [mark for mark in self.marks if mark.nodes == nodes]
        late = (m for m in own if m.verdict is Verdict.REQUIRED and m.after <= minute)
        return next((mark for mark in own if mark.covers(minute)), next(late, None))

    def forbids(self, nodes: tuple[str, ...], minute: float) -> bool:
        mark = self.mark_on(nodes, minute)
        return mark is not None and mark.verdict is Verdict.HARMFUL


@dataclass(frozen=True, eq=False)
class Cast:
    scenario: Scenario
    network: Network
    answer: Answer
    script: scripts.Script

    @property
    def terms(self) -> Terms:
        nodes = self.network.nodes.values()
        quick = {n.id: LEAST_MINUTES[n.stage] for n in nodes if n.stage and not n.turnaround}
        # What is always harmful is never suggested, though a learner can still order it.
        never = (m for m in self.answer.marks if m.verdict is Verdict.HARMFUL and not m.window)
        return Terms(turnarounds=quick, unavailable=tuple(n for m in never for n in m.nodes))


def find_step(network: Network, name: str) -> tuple[str, ...]:
    """The results that a step brings, by the name of a node or panel. A call for help has none."""
    if fold(name) == fold(CALL_FOR_HELP):
        return ()
    if panel := Names(network.panels).find(name):
        return network.panels[panel]
    return network.ordered_with(_askable(network, name).id)


def cast(scenario: Scenario) -> Cast:
    """The same scenario gives the same patient. Raises `ScenarioError`."""
    try:
        network = network_of(scenario)
    except HdsbError as error:
        raise ScenarioError([str(error)]) from None
    return _Casting(scenario, network).cast()


class _Casting:
    """Goes on past each problem, so that the educator hears of them all at once."""

    def __init__(self, scenario: Scenario, network: Network) -> None:
        self._scenario, self._network = scenario, network
        self._problems: list[str] = []

    def cast(self) -> Cast:
        scenario = self._scenario
        if not scenario.title.strip():
            self._problems.append("Give the scenario a title.")
        changes = sorted(scenario.changes, key=lambda change: change.at)
        keys = self._diagnoses()
        presenting = self._values("Presenting findings", scenario.presenting)
        fixed = self._values("Fixed findings", scenario.findings)
        self._check_opening(presenting, fixed)
        changed = [self._changed(change) for change in changes]
        marks, misreadings = self._marks(presenting), self._misreadings(presenting)
        self._stop_if_wrong()
        phases = self._phases(keys, presenting | fixed, changes, changed)
        self._stop_if_wrong()
        for node, wrong in misreadings.items():
            if all(phase.states[node] == wrong.state for phase in phases):
                self._problems.append(
                    f"Misleading results: {self._network.nodes[node].describe(wrong.state)} is the "
                    "truth. Give the true value under the fixed findings."
                )
        self._stop_if_wrong()
        outages, news = self._outages()
        news += [
            scripts.News(change.at, change.announce, tuple(values) if change.reported else ())
            for change, (values, _) in zip(changes, changed, strict=True)
            if change.announce or change.reported
        ]
        news = [scripts.News(0, "", tuple(presenting)), *sorted(news, key=lambda n: n.minute)]
        script = scripts.Script(phases, tuple(news), outages, misreadings, scenario.time_limit)
        develops = tuple((c.at, key) for c, (_, key) in zip(changes, changed, strict=True) if key)
        return Cast(scenario, self._network, Answer(keys[0], (*keys[1:],), develops, marks), script)

    @contextmanager
    def _noting(self, where: str) -> Iterator[None]:
        try:
            yield
        except HdsbError as error:
            self._problems.append(f"{where}: {error}")

    def _stop_if_wrong(self) -> None:
        if self._problems:
            raise ScenarioError(self._problems)

    def _diagnoses(self) -> list[Key]:
        if not self._scenario.diagnosis.strip():
            self._problems.append("Choose the hidden diagnosis.")
            return []
        keys: dict[str, Key] = {}
        for name in (self._scenario.diagnosis, *self._scenario.also):
            with self._noting("Diagnosis"):
                found = self._network.diagnosis(name)
                if found.node in keys:
                    other = self._network.diagnoses[keys[found.node]].label
                    raise BadValueError(f"this network cannot have {found.label} beside {other}.")
                keys[found.node] = found.key
        return list(keys.values())

    def _values(self, where: str, typed: Mapping[str, Value]) -> Values:
        values: Values = {}
        for name, value in typed.items():
            with self._noting(where):
                node = self._network.nodes[name]
                if node.role is Role.DIAGNOSIS:
                    raise BadValueError(f"{node.label} is a diagnosis, not a finding.")
                if node.id in values:
                    raise BadValueError(f"{node.label} is given twice.")
                values[node.id] = read_scenario_value(node, value)
        return values

    def _check_opening(self, presenting: Values, fixed: Values) -> None:
        nodes = self._network.nodes
        for node in presenting:
            if fixed.get(node, presenting[node]) != presenting[node]:
                self._problems.append(f"{nodes[node].label} is both presenting and fixed.")
        complete = len(presenting) == len(self._scenario.presenting)
        if complete and not any(nodes[n].is_abnormal(s) for n, (s, _) in presenting.items()):
            self._problems.append("Give at least one abnormal presenting finding: the complaint.")

    def _changed(self, change: Change) -> tuple[Values, Key | None]:
        where, key = f"Change at minute {change.at:g}", None
        with self._noting(where):
            self._check_in_time(change.at)
            if not (change.findings or change.develops or change.announce):
                raise BadValueError("nothing changes.")
            key = self._network.diagnosis(change.develops).key if change.develops else None
        return self._values(where, change.findings), key

    def _check_in_time(self, minute: float) -> None:
        limit = self._scenario.time_limit
        if limit is not None and minute >= limit:
            raise BadValueError(f"the time limit of {limit:g} minutes comes first.")

    def _phases(
        self,
        keys: list[Key],
        values: Values,
        changes: list[Change],
        changed: list[tuple[Values, Key | None]],
    ) -> tuple[scripts.Phase, ...]:
        network, seed = self._network, self._scenario.seed
        phases: list[scripts.Phase] = []

        def add(minute: float, states: dict[str, str]) -> None:
            kept = ((n, number) for n, (state, number) in values.items() if states[n] == state)
            numbers = {node: number for node, number in kept if number is not None}
            phases.append(scripts.Phase(minute, states, numbers))

        with self._noting("This patient cannot exist"):
            add(0, draw(network, diseases(network, keys) | _states(values), [seed]))
        for change, (new, key) in zip(changes, changed, strict=True) if phases else ():
            values = values | new
            with self._noting(f"The change at minute {change.at:g} cannot happen"):
                given = _states(new) | dict([key] if key else [])
                add(change.at, after(network, phases[-1].states, given, [seed, len(phases)]))
        return tuple(phases)

    def _misreadings(self, presenting: Values) -> dict[str, scripts.Misreading]:
        found: dict[str, scripts.Misreading] = {}
        for wrong in self._scenario.misleading:
            with self._noting("Misleading results"):
                node = _askable(self._network, wrong.finding)
                if node.id in found or node.id in presenting:
                    raise BadValueError(f"{node.label} already has a first result.")
                state, number = read_scenario_value(node, wrong.reads)
                found[node.id] = scripts.Misreading(state, number, wrong.corrected_after)
        return found

    def _outages(self) -> tuple[tuple[scripts.Outage, ...], list[scripts.News]]:
        outages, news = [], []
        for outage in sorted(self._scenario.outages, key=lambda outage: outage.at):
            with self._noting(f"Outage at minute {outage.at:g}"):
                self._check_in_time(outage.at)
            outages.append(scripts.Outage(outage.service, outage.at, outage.at + outage.minutes))
            text = f"{outage.service.title()} is out of service for {duration(outage.minutes)}."
            news.append(scripts.News(outage.at, text))
        self._stop_if_wrong()
        return tuple(outages), news

    def _marks(self, presenting: Values) -> tuple[Marked, ...]:
        marks: list[Marked] = []
        for mark in self._scenario.marks:
            with self._noting("Marked steps"):
                nodes = find_step(self._network, mark.step)
                label = step_label(self._network, nodes)
                new = Marked(nodes, label, mark.mark, mark.after, mark.by, mark.why)
                self._check_in_time(new.after)
                if new.by is not None and new.by <= new.after:
                    raise BadValueError(f"{label} is due before its mark starts.")
                same = (other for other in marks if other.nodes == nodes)
                if any(other.covers(new.after) or new.covers(other.after) for other in same):
                    raise BadValueError(f"{label} has two marks at one time.")
                given = nodes and not new.after and presenting.keys() >= set(nodes)
                if given and new.verdict is Verdict.REQUIRED:
                    raise BadValueError(f"{label} is required, but is known on arrival.")
                marks.append(new)
        required = [m.nodes[0] for m in marks if m.nodes and m.verdict is Verdict.REQUIRED]
        cost, budget = sum(self._network.nodes[n].cost for n in required), self._scenario.budget
        if budget is not None and cost > budget:
            self._problems.append(
                f"The required steps cost {cost:g}, over the budget of {budget:g}."
            )
        return tuple(marks)


def _askable(network: Network, name: str) -> Node:
    node = network.nodes[name]
    if not node.observable:
        raise BadValueError(f"{node.label} cannot be asked, examined or ordered.")
    return node


def _states(values: Values) -> dict[str, str]:
    return {node: state for node, (state, _) in values.items()}
