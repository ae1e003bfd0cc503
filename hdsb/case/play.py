"""The part of a case's state that makes it a learner's attempt at a scenario."""

from dataclasses import dataclass, replace

from ..errors import CaseError
from . import events as ev

_FROM_THE_PATIENT = "In a scenario, findings come from the patient. Ask, examine or order."
_BY_COMMITTING = "In a scenario, keep your own differential and then commit to a diagnosis."
#: What a clinician may do and a learner may not, with the reason.
REFUSED: dict[type, str] = {
    ev.Observed: _FROM_THE_PATIENT,
    ev.Retracted: _FROM_THE_PATIENT,
    ev.MarkedFailed: _FROM_THE_PATIENT,
    ev.Developed: "The scenario decides what the patient has.",
    ev.Diagnosed: _BY_COMMITTING,
    ev.RiskClosed: _BY_COMMITTING,
    ev.TermsSet: "The scenario sets the costs and times.",
    ev.PolicySet: "A scenario is played and scored with the bundled policy.",
    ev.Identified: "An attempt keeps the name of its scenario.",
}
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Play:
    start: ev.Scripted
    #: The cues of the script that have been announced.
    cues: frozenset[str] = frozenset()
    #: The learner's own differential as it stands.
    differential: tuple[ev.Belief, ...] = ()
    hint_cost: float = 0.0
    help_calls: int = 0
    time_up: bool = False
    committed: ev.Committed | None = None

    def after(self, event: ev.Event) -> Play:
        match event:
            case ev.Announced(cue):
                return replace(self, cues=self.cues | {cue})
            case ev.Considered(beliefs):
                return replace(self, differential=beliefs)
            case ev.Hinted(_, price):
                return replace(self, hint_cost=self.hint_cost + price)
            case ev.HelpCalled():
                return replace(self, help_calls=self.help_calls + 1)
            case ev.TimeUp():
                return replace(self, time_up=True)
            case ev.Committed():
                return replace(self, committed=event)
        return self

    def affords(self, price: float, spent: float) -> bool:
        return self.start.budget is None or spent + price <= self.start.budget + _ROUNDING

    def check(self, event: ev.Event, spent: float) -> None:
        """Refuse what the rules of the game do not allow."""
        if self.committed:
            raise CaseError("This attempt is finished. Open its debrief, or start another.")
        if reason := REFUSED.get(type(event)):
            raise CaseError(reason)
        if isinstance(event, ev.Hinted) and self.start.support is not ev.Support.HINTS:
            raise CaseError("This attempt has no hints.")
        if self.time_up and isinstance(event, ev.Ordered | ev.Hinted):
            raise CaseError("Time is up. Commit to a diagnosis.")
        if isinstance(event, ev.Ordered | ev.Hinted):
            price = event.cost if isinstance(event, ev.Ordered) else event.price
            if self.start.budget is not None and not self.affords(price, spent):
                left = max(0.0, round(self.start.budget - spent, 6))
                raise CaseError(f"That costs {price:g}, and {left:g} is left of the budget.")
