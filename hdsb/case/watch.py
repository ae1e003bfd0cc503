"""The watch on a case after the clinician has diagnosed it or closed a risk."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import ImpossibleFindingsError
from ..reasoning.model import Key, Model, Outlook, model_of
from ..reasoning.red_flags import RedFlag
from ..reasoning.risks import raised_from, standing_risks, undermined_from
from ..reasoning.wording import percent
from .state import Evidence, State


@dataclass(frozen=True)
class Alert:
    """A reason to look again at a case that had been settled."""

    node: str
    message: str


def trail(
    model: Model, evidence: Evidence, start: Evidence | None = None
) -> list[tuple[Evidence, Outlook]]:
    """Each possible set of findings from `start` to `evidence`, in order, with its outlook."""
    found = ((earlier, earlier.outlook(model)) for earlier in evidence.back_to(start))
    return [(earlier, outlook) for earlier, outlook in found if outlook][::-1]


def open_risks(model: Model, state: State, evidence: Evidence) -> tuple[Key, ...]:
    """Can't-miss diagnoses that are not excluded, observed, or settled by a standing judgement."""

    def settled(key: Key) -> bool:
        for judged, shaken in (
            (state.confirmed, undermined_from),
            (state.closed_risks, raised_from),
        ):
            if key in judged:
                return shaken(model, _outlooks(model, evidence, judged[key].made_on), key) is None
        return False

    return tuple(key for key in standing_risks(model, evidence.findings) if not settled(key))


def alerts(model: Model, state: State, *, unseen: bool) -> tuple[Alert, ...]:
    """What has shaken a judgement since it was made, or with `unseen` since last acknowledged."""
    now = model.outlook(state.evidence.findings)
    found: dict[tuple[str, str], Alert] = {}

    def note(key: Key, verb: str, before: float | None) -> None:
        if before is not None:
            i = model.position[key]
            change = f"{verb} from {percent(before)} to {percent(float(now.probability[i]))}"
            found.setdefault(key, Alert(key[0], f"{model.diagnoses[i].label} has {change}"))

    for key, made in state.confirmed.items():
        start = made.seen_on if unseen else made.made_on
        outlooks = _outlooks(model, state.evidence, start)
        note(key, "fallen", undermined_from(model, outlooks, key))
        for risk in model.position:
            if risk not in state.confirmed and risk not in state.closed_risks:
                note(risk, "risen", raised_from(model, outlooks, risk))
    for key, made in state.closed_risks.items():
        outlooks = _outlooks(model, state.evidence, made.seen_on if unseen else made.made_on)
        note(key, "risen", raised_from(model, outlooks, key))
    for made in (*state.confirmed.values(), *state.closed_risks.values()):
        since = list(state.evidence.back_to(made.seen_on if unseen else made.made_on))
        for flag in state.evidence.flags:
            if change := _flag_change(flag, since):
                found[flag.node, flag.label] = Alert(flag.node, f"{change} red flag: {flag.label}")
    return tuple(found.values())


def _flag_change(flag: RedFlag, since: Sequence[Evidence]) -> str:
    def excess(evidence: Evidence) -> float | None:
        same = (f.excess for f in evidence.flags if (f.node, f.label) == (flag.node, flag.label))
        return next(same, None)

    before = list(map(excess, since))
    if None in before:
        return "New"
    return "Worse" if any(e is not None and e < flag.excess for e in before) else ""


def _outlooks(model: Model, evidence: Evidence, start: Evidence) -> list[Outlook]:
    return [outlook for _, outlook in trail(model, evidence, start)]


def alert_text(state: State) -> str:
    """What a case that is off screen should say of itself. Empty if all is well."""
    try:
        return "; ".join(a.message for a in alerts(model_of(state.network), state, unseen=True))
    except ImpossibleFindingsError:
        return "Its findings cannot hold together"
