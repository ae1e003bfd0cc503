"""Events in the clinic's words, for the timeline, revisions and undo."""

from . import events as ev
from .findings import value_text
from .log import Log


def narrate(log: Log, entry: ev.Entry) -> str:
    network = log.network

    def test(order: int) -> str:
        event = log.entry(order).event if 0 < order <= len(log.entries) else None
        if not isinstance(event, ev.Ordered):
            return "an order"
        node = network.nodes[event.nodes[0]]
        return node.panel or node.label

    def values(readings: tuple[ev.Reading, ...]) -> list[str]:
        nodes = [(network.nodes[reading.node], reading) for reading in readings]
        return [f"{node.label}: {value_text(node, r)}" for node, r in nodes]

    def belief(held: ev.Belief) -> str:
        return f"{network.diagnoses[held.key].label} {held.percent}%"

    match entry.event:
        case ev.Observed() | ev.SimulatedResult() as event:
            parts = values(event.readings)
            notes = event.notes if isinstance(event, ev.Observed) else ()
            parts += [f"Other finding: {note.text}" for note in notes if note.finding]
            return "; ".join(parts) or "A note"
        case ev.Retracted(node):
            return f"Retracted {network.nodes[node].label}"
        case ev.SetAside(node, aside):
            return f"{'Set aside' if aside else 'Restored'} {network.nodes[node].label}"
        case ev.Noted(text, finding):
            return f"{'Other finding' if finding else 'Note'}: {text}"
        case ev.Diagnosed(node, state):
            return f"Diagnosed {network.diagnoses[node, state].label}"
        case ev.RiskClosed(node, state, reason):
            return f"Closed {network.diagnoses[node, state].label}: {reason}"
        case ev.JudgementWithdrawn(node, state):
            return f"Withdrew the judgement on {network.diagnoses[node, state].label}"
        case ev.OutsideAcknowledged():
            return "Acknowledged findings that the list does not explain"
        case ev.AlertsAcknowledged():
            return "Acknowledged the alerts"
        case ev.Ordered(_, priority):
            return f"Ordered {test(entry.number)} ({priority})"
        case ev.Started(order):
            return f"Started {test(order)}"
        case ev.Overdue(order):
            return f"Overdue: {test(order)}"
        case ev.Cancelled(order):
            return f"Cancelled {test(order)}"
        case ev.MarkedFailed(order) | ev.SimulatedFailure(order):
            return f"Failed: {test(order)}"
        case ev.Developed():
            # Nothing can have changed for someone who has not been seen yet.
            earlier = (other.event for other in log.entries[: entry.number - 1])
            seen = any(isinstance(event, ev.Observed | ev.SimulatedResult) for event in earlier)
            return "The simulated patient's condition changed" if seen else "The simulation began"
        case ev.Identified(name, record):
            return f"Named {' · '.join(filter(None, (name, record)))}"
        case ev.Closed(closed):
            return "Closed the case" if closed else "Reopened the case"
        case ev.TermsSet():
            return "The site's costs and rules were applied"
        case ev.PolicySet(name):
            return f"Chose the policy {name}" if name else "Chose the bundled policy"
        case ev.PaceSet(pace):
            return f"Set the pace to {pace}"
        case ev.QueuesChanged():
            return "The waits changed"
        case ev.Scripted():
            return "The scenario began"
        case ev.Announced(_, text, readings):
            return " ".join(filter(None, (text, "; ".join(values(readings)))))
        case ev.TimeUp():
            return "Time is up"
        case ev.Considered(beliefs):
            return f"Own differential: {', '.join(map(belief, beliefs)) or 'empty'}"
        case ev.Hinted(text):
            return f"Hint: {text}"
        case ev.HelpCalled():
            return "Called for help"
        case ev.Committed(answer):
            return f"Committed to {belief(answer)}"
        case ev.Undone(number):
            return f"Undid “{narrate(log, log.entry(number))}”"
        case ev.Redone(number):
            return f"Redid “{narrate(log, log.entry(number))}”"
