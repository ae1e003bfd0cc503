"""Which events a case accepts."""

import re

from ..errors import BadValueError, CaseError, TooLargeError
from ..network import Network
from ..network.names import quote
from . import events as ev
from .orders import Status
from .state import State

MAX_ENTRIES = 20_000
MAX_TEXT = 10_000
MAX_NAME = 200
_DIGEST = re.compile("([0-9a-f]{64})?")
_BROKEN = re.compile(r"[\ud800-\udfff]")


def check_content(network: Network, kind: ev.Kind, entry: ev.Entry) -> None:
    """Refuse an entry that this case could never hold, whether it is new, stored or imported."""
    event = entry.event
    if isinstance(event, ev.SIMULATED) and kind is not ev.Kind.SIMULATION:
        raise CaseError("A simulated value cannot enter a patient case.")
    if entry.number > MAX_ENTRIES:
        raise TooLargeError(f"A case holds at most {MAX_ENTRIES:,} events. Start a new case.")
    _check_text(entry.by, MAX_NAME)
    match event:
        case ev.Scripted(title, learner):
            if entry.number != 1:
                raise CaseError("A scenario can only start a case.")
            _check_text(title, MAX_NAME)
            _check_text(learner, MAX_NAME)
        case ev.Considered(beliefs):
            _check_beliefs(network, beliefs)
        case ev.Committed(answer):
            _check_beliefs(network, (answer,))
        case ev.Observed() | ev.SimulatedResult() | ev.Announced():
            for reading in event.readings:
                _check_reading(network, reading)
            for note in event.notes if isinstance(event, ev.Observed) else ():
                _check_text(note.text, MAX_TEXT)
        case ev.Retracted(node) | ev.SetAside(node):
            _check_names(network, node)
        case ev.Developed(node, state):
            _check_names(network, node, state)
        case ev.Diagnosed() | ev.RiskClosed() | ev.JudgementWithdrawn():
            if (event.node, event.state) not in network.diagnoses:
                raise CaseError(f"{quote(event.node)} in that state is not a diagnosis.")
        case ev.Ordered(nodes):
            if not nodes or nodes != network.ordered_with(nodes[0]):
                raise CaseError("An order is for one test or one whole panel.")
        case ev.Noted(text):
            _check_text(text, MAX_TEXT)
        case ev.Identified(name, record):
            _check_text(name, MAX_NAME)
            _check_text(record, MAX_NAME)
        case ev.PolicySet(name, digest):
            _check_text(name, MAX_TEXT)
            if not _DIGEST.fullmatch(digest):
                raise CaseError("A policy is known by its SHA-256 digest.")
        case ev.TermsSet(terms):
            if not all(cost > 0 for cost in terms.costs.values()):
                raise CaseError("A cost must be above zero.")
    if isinstance(event, ev.RiskClosed):
        _check_text(event.reason, MAX_TEXT)


def check_fit(state: State, event: ev.Event) -> None:
    """Refuse a new event that does not fit the case as it stands."""
    nodes = state.network.nodes
    if state.play:
        state.play.check(event, state.cost)
    elif isinstance(event, ev.PLAYED):
        raise CaseError("This case is not an attempt at a scenario.")
    if state.closed and not isinstance(event, ev.Closed):
        raise CaseError("This case is closed. Reopen it to make changes.")
    match event:
        case ev.Retracted(node) | ev.SetAside(node) if node not in state.findings:
            raise CaseError(f"{nodes[node].label} has not been entered.")
        case ev.Noted(text) if not text.strip():
            raise CaseError("There is no text to record.")
        case ev.RiskClosed(node, name, reason):
            diagnosis = state.network.diagnoses[node, name]
            if not diagnosis.cant_miss:
                raise CaseError(f"{diagnosis.label} is not a can't-miss diagnosis.")
            if not reason.strip():
                raise CaseError(f"Give a reason for closing {diagnosis.label}.")
        case ev.JudgementWithdrawn(node, name):
            if (node, name) not in {*state.confirmed, *state.closed_risks}:
                label = state.network.diagnoses[node, name].label
                raise CaseError(f"{label} has been neither diagnosed nor closed.")
        case ev.Closed(True) if state.pending:
            raise CaseError("Orders are still pending. Enter their results or cancel them first.")
        case ev.Ordered(ordered):
            node_ordered = nodes[ordered[0]]
            if not any(state.can_order(nodes[name]) for name in ordered):
                raise CaseError(f"{node_ordered.label} is not a test that can be ordered here.")
            for order in state.pending:
                if order.nodes == ordered:
                    raise CaseError(f"{order.label} is already ordered.")
        case ev.Observed(readings, int(number)) | ev.SimulatedResult(number, readings):
            _check_pending(state, number)
            for reading in readings:
                if reading.node not in state.orders[number].awaited:
                    raise CaseError(f"That order does not await {nodes[reading.node].label}.")
        case ev.Cancelled() | ev.MarkedFailed() | ev.SimulatedFailure() | ev.Overdue():
            _check_pending(state, event.order)
        case ev.Started(number):
            _check_pending(state, number)
            if state.orders[number].status is not Status.QUEUED:
                raise CaseError(f"{state.orders[number].label} has already started.")


def _check_pending(state: State, number: int) -> None:
    order = state.orders.get(number)
    if order is None:
        raise CaseError(f"This case has no order {number}.")
    if not order.pending:
        raise CaseError(f"The order for {order.label} is already {order.status}.")


def _check_beliefs(network: Network, beliefs: tuple[ev.Belief, ...]) -> None:
    keys = {belief.key for belief in beliefs}
    if len(keys) < len(beliefs) or not keys <= network.diagnoses.keys():
        raise CaseError("A differential names diagnoses of the network, each once.")
    if not all(isinstance(b.percent, int) and 1 <= b.percent <= 99 for b in beliefs):
        raise BadValueError("A confidence is a whole percentage from 1 to 99.")


def _check_names(network: Network, node_id: str, state: str | None = None) -> None:
    node = network.nodes[node_id]
    if node.id != node_id or state not in (None, *node.states):
        raise CaseError(f"{quote(node_id)} and its state must be given by their exact names.")


def _check_reading(network: Network, reading: ev.Reading) -> None:
    _check_names(network, reading.node, reading.state)
    _check_text(reading.treatment, MAX_NAME)
    node = network.nodes[reading.node]
    if reading.value is not None and (
        node.measure is None or node.measure.state(reading.value) != reading.state
    ):
        raise CaseError(f"{node.label}: the number {reading.value:g} does not fit its state.")


def _check_text(text: str, limit: int) -> None:
    if len(text) > limit:
        raise TooLargeError(f"{quote(text)} is longer than the limit of {limit:,} characters.")
    if _BROKEN.search(text):
        raise BadValueError("The text holds a broken character. Type it again.")
