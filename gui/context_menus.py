"""The menus of a node and of an order."""

from functools import partial

from PySide6.QtWidgets import QMenu

from hdsb import Priority
from hdsb.case import events as ev
from hdsb.network import Diagnosis, Node, Role

from .commands import Commands
from .widgets import action, literal, passing_menu


def node_menu(commands: Commands, name: str, state: str | None = None) -> QMenu:
    """`state` narrows a node that holds several diagnoses to one of them."""
    case, menu = commands.case, passing_menu(commands.window)
    node = case.network.nodes[name]
    finding = case.state.findings.get(name)
    unobserved = name not in case.state.evidence.findings
    menu.addAction(literal(node.label[:80])).setEnabled(False)
    if case.state.play:
        return _attempt_menu(commands, menu, node, state)
    # On a diagnosis, a value is evidence, which is easily mistaken for Diagnose.
    apart = node.role is Role.DIAGNOSIS or len(node.states) > 8
    add_values(commands, menu.addMenu("Known &value") if apart else menu, node)
    menu.addSeparator()
    action(menu, "&Retract", partial(commands.record, ev.Retracted(name))).setEnabled(bool(finding))
    if finding:
        aside = ev.SetAside(name, not finding.set_aside)
        action(
            menu, "Set &aside" if aside.aside else "Count &again", partial(commands.record, aside)
        )
    recommend = partial(commands.presenter.recommend, name, state)
    action(menu, "Recommend &Test", recommend).setEnabled(unobserved)
    _add_orders(commands, menu, node)
    action(menu, "&What if…", partial(commands.what_if, name)).setEnabled(unobserved)
    menu.addSeparator()
    diagnoses = [d for d in node.named_diagnoses if state in (None, d.state)]
    if not diagnoses:
        menu.addAction("&Diagnose").setEnabled(False)
    several = menu.addMenu("&Diagnose") if len(diagnoses) > 1 else None
    for diagnosis in diagnoses:
        _add_judgements(
            commands, several.addMenu(literal(diagnosis.label)) if several else menu, diagnosis
        )
    menu.addSeparator()
    action(menu, "&Sources…", partial(commands.show_sources, name))
    return menu


def _attempt_menu(commands: Commands, menu: QMenu, node: Node, state: str | None) -> QMenu:
    """A learner enters no value, and without full support is offered no reasoning."""
    case = commands.case
    _add_orders(commands, menu, node)
    if case.state.supported:
        if node.id not in case.state.evidence.findings:
            action(menu, "Recommend &Test", partial(commands.presenter.recommend, node.id, state))
            action(menu, "&What if…", partial(commands.what_if, node.id))
        diagnoses = [d for d in node.named_diagnoses if state in (None, d.state)]
        if len(diagnoses) == 1 and not case.state.closed:
            action(menu, "&Commit to it…", partial(commands.commit_to, diagnoses[0].key))
        action(menu, "&Sources…", partial(commands.show_sources, node.id))
    return menu


def _add_orders(commands: Commands, menu: QMenu, node: Node) -> None:
    state = commands.case.state
    if state.can_order(node):
        orders = menu.addMenu(commands.order_verb(node.id))
        orders.setEnabled(all(node.id not in order.nodes for order in state.pending))
        for priority in reversed(Priority):
            action(orders, priority.title(), partial(commands.order, node.id, priority))


def add_values(commands: Commands, menu: QMenu, node: Node) -> None:
    finding = commands.case.state.findings.get(node.id)
    for state in (*node.states, None):
        text = "Unknown" if state is None else node.state_label(state)
        if state and node.measure and not any(map(str.isdigit, text)):
            text += f" ({node.measure.show_range(state)})"
        chosen = action(menu, literal(text), partial(commands.observe, [node.id], state))
        chosen.setCheckable(True)
        chosen.setChecked(
            finding is not None and (finding.counted or finding.latest).state == state
        )
    action(menu, "&Number, time or treatment…", partial(commands.enter_values, [node.id]))


def _add_judgements(commands: Commands, menu: QMenu, diagnosis: Diagnosis) -> None:
    state, key = commands.case.state, diagnosis.key
    action(menu, "&Diagnose", partial(commands.record, ev.Diagnosed(*key)))
    if diagnosis.cant_miss:
        action(menu, "&Close this risk…", partial(commands.close_risk, diagnosis))
    if key in state.confirmed or key in state.closed_risks:
        text = "Withdraw the diagnosis" if key in state.confirmed else "Reopen this risk"
        action(menu, text, partial(commands.record, ev.JudgementWithdrawn(*key)))
    if commands.case.is_simulation:
        action(menu, "&Make the patient develop it", partial(commands.record, ev.Developed(*key)))


def order_menu(commands: Commands, number: int) -> QMenu:
    order, menu = commands.case.state.orders[number], passing_menu(commands.window)
    if order.pending:
        if not commands.case.state.play:
            action(menu, "&Enter result…", partial(commands.enter_values, order.awaited, order))
            action(menu, "Mark as &failed", partial(commands.record, ev.MarkedFailed(number)))
        action(menu, "&Cancel order", partial(commands.record, ev.Cancelled(number)))
    else:
        again = f"{commands.order_verb(order.nodes[0])} &again"
        action(menu, again, partial(commands.order, order.nodes[0], order.priority))
    return menu
