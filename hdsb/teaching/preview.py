"""What an educator should know of a scenario before a class plays it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..exchange.report import Line, Section
from ..network import Network, Role
from ..network.names import fold
from ..progress import Progress, no_progress
from ..reasoning.model import model_of
from ..reasoning.wording import percent
from ..ward.script import Phase
from .attempt import Par, open_brief, opening
from .casting import Cast
from .handout import Handout
from .learners import set_par, simulate
from .rubric import score, score_trace
from .scenario import Verdict
from .trace import possible
from .typed import describe_state, step_label

#: A value is pointed out if the rest of the patient makes it less probable than this.
_SURPRISING = 0.002
_CARELESS = {
    "random": "Takes steps at random",
    "order-everything": "Orders everything",
    "stop-at-once": "Commits at once",
}


def cautions(cast: Cast) -> list[str]:
    """What is allowed but may be a slip. It is quick enough to ask after every edit."""
    return [*_giveaways(cast), *_surprises(cast)]


def preview(cast: Cast, progress: Progress = no_progress) -> list[Section]:
    """The cautions, the whole patient, and how the policy and simulated learners fare."""
    progress(0, len(_CARELESS) + 1)
    played = set_par(cast)
    network, par = cast.network, played.par
    handout = Handout(network, opening(cast, par))
    scores = {"Follows HDSB's suggestions": score_trace(played)}
    for done, (learner, name) in enumerate(_CARELESS.items(), 1):
        progress(done, len(_CARELESS) + 1)
        scores[name] = score(simulate(handout.begin(learner), learner).log)
    warnings, ending = [*cautions(cast), *disagreements(handout)], _ending(network, par)
    warnings += [
        f"HDSB ends at minute {par.minutes:g}, before the change at minute {phase.minute:g}. "
        "A quick learner will not see it."
        for phase in cast.script.phases[1:]
        if phase.minute > par.minutes
    ]
    steps = ", ".join(step_label(network, nodes) for nodes in par.steps) or "none"
    policy = Line(
        f"It ends with {ending}, at a cost of {par.cost:g}, in {par.minutes:g} minutes.",
        (f"Its steps: {steps}.",),
    )
    tried = (
        Line(f"{name}: {found.total:.0f}", ("; ".join(found.missteps[:8]),) * bool(found.missteps))
        for name, found in scores.items()
    )
    sections = [
        Section("Check these", tuple(map(Line, warnings)), urgent=True),
        Section("What learners see first", tuple(_opening(cast))),
        Section("HDSB's own work-up, without harmful steps", (policy,)),
        Section("Scores of simulated learners, out of 100", tuple(tried)),
        Section("The hidden patient", tuple(_patient(cast))),
    ]
    return [section for section in sections if section.lines]


def disagreements(handout: Handout) -> list[str]:
    """A warning if the findings lead the policy away from the educator's answer."""
    brief = open_brief(handout.start.brief)
    if brief.par is None or brief.par.diagnosis in brief.answer.accepted(brief.par.minutes):
        return []
    return [
        f"HDSB ends with {_ending(handout.network, brief.par)}. Scores follow what the "
        "findings support, so learners who name your diagnosis will score less than those who "
        "agree with it."
    ]


def _ending(network: Network, par: Par) -> str:
    return f"{network.diagnoses[par.diagnosis].label} at {percent(par.probability)}"


def _giveaways(cast: Cast) -> Iterator[str]:
    scenario, label = cast.scenario, cast.network.diagnoses[cast.answer.diagnosis].label
    for where, text in (("title", scenario.title), ("story", scenario.story)):
        if re.search(rf"\b{re.escape(fold(label))}\b", fold(text)):
            yield f"The {where} names the hidden diagnosis, and learners see it."
    for node, state in cast.script.phases[0].states.items():
        if state in cast.network.nodes[node].outside_scope:
            yield f"The network is not meant for this patient ({_describe(cast, node)})."
    limit = scenario.time_limit
    for mark in cast.answer.marks:
        minutes = cast.terms.turnaround(cast.network.nodes[mark.nodes[0]]) if mark.nodes else 0
        if limit and mark.verdict is Verdict.REQUIRED and mark.after + minutes > limit:
            yield f"{mark.label} is required, but its result cannot come within the time limit."


def _surprises(cast: Cast) -> Iterator[str]:
    network, patient = cast.network, cast.script.phases[0].states
    written = [network.nodes[n].id for n in (*cast.scenario.presenting, *cast.scenario.findings)]
    model = model_of(network)
    given = possible(model, {node: patient[node] for node in (*model.rows, *written)})
    for name in dict.fromkeys(written):
        node = network.nodes[name]
        others = {other: state for other, state in given.items() if other != name}
        chance = model.engine.posteriors(others)[name][node.states.index(patient[name])]
        if chance < _SURPRISING and node.role is not Role.RISK_FACTOR:
            yield f"{_describe(cast, name)} is very rare in such a patient ({percent(chance)})."


def _describe(cast: Cast, name: str, phase: Phase | None = None) -> str:
    node, phase = cast.network.nodes[name], phase or cast.script.phases[0]
    return describe_state(node, phase.states[name], phase.numbers.get(name))


def _opening(cast: Cast) -> Iterator[Line]:
    scenario = cast.scenario
    yield Line(scenario.title, (scenario.story,) if scenario.story else ())
    yield Line("; ".join(_describe(cast, node) for node in cast.script.news[0].nodes))


def _patient(cast: Cast) -> Iterator[Line]:
    first, phases = cast.script.phases[0], cast.script.phases
    shown = [node for node in cast.network.nodes.values() if node.observable]
    notable = [node.id for node in shown if first.states[node.id] != node.normal]
    yield Line(
        "On arrival, all is normal except:", tuple(_describe(cast, node) for node in notable)
    )
    for before, after in pairwise(phases):
        pairs = ((_describe(cast, n.id, before), _describe(cast, n.id, after)) for n in shown)
        details = tuple(new for old, new in pairs if new != old)
        yield Line(f"From minute {after.minute:g}:", details or ("No finding changes.",))
