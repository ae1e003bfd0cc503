"""The network as a graph, as the case on screen stands."""

from hdsb.network import Network
from hdsb.reasoning.wording import percent

from .graph_canvas import GraphCanvas, state_lines
from .graph_items import Look, NodeItem
from .graph_layout import MOST_SHOWN_WHOLE, Layout, lay_out
from .presenter import Shown
from .theme import Tone, is_dark
from .worker import Worker

_LEADING = 5

#: A network, its touched nodes, its open groups and its brief nodes.
type _Wanted = tuple[Network, frozenset[str], frozenset[str], frozenset[str]]


class GraphView(GraphCanvas):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._shown: Shown | None = None
        self._laid_out: _Wanted | None = None
        self._followed: tuple[str | None, ...] = (None, None, None)
        self.regrouped.connect(self._regroup)

    def present(self, shown: Shown) -> None:
        if self._shown is None or self._shown.log.header.id != shown.log.header.id:
            self.expanded, self._followed, self._zoomed_by_hand = frozenset(), (None,) * 3, False
        self._shown = shown
        self._lay_out(shown)
        selected = shown.selected[0] if shown.selected else None
        awaited = {node for order in shown.log.state.pending for node in order.awaited}
        step = shown.step
        for item in self.nodes.values():
            item.wear(_look(item, shown, step.nodes if step else (), awaited))
        self.mark_arcs(selected, shown.explained[0].node if shown.explained else None)
        # Bring into view whichever is new: the last finding, the selection or the recommendation.
        last = next(reversed(list(shown.log.state.findings)), None)
        followed = last, selected, shown.chosen.node if shown.chosen else None
        for old, new in zip(self._followed, followed, strict=True):
            if new != old and new in self.nodes:
                self.ensureVisible(self.nodes[new], 10, 130)
        self._followed = followed

    def _regroup(self, name: str) -> None:
        def laid_out(layout: Layout) -> None:
            if self._shown:
                if wanted == self._wanted(self._shown) != self._laid_out:
                    self._draw(wanted, layout)
                self.present(self._shown)
                self.reveal_group(name)

        # A group can hold hundreds of nodes.
        if self._shown:
            wanted = self._wanted(self._shown)
            self._worker.ask("layout", lambda: lay_out(*wanted), laid_out, lambda _: None)

    def _lay_out(self, shown: Shown) -> None:
        wanted = self._wanted(shown)
        if wanted != self._laid_out:
            self._draw(wanted, lay_out(*wanted))

    def _draw(self, wanted: _Wanted, layout: Layout) -> None:
        network, _, _, brief = self._laid_out = wanted
        self.draw(network, layout, brief)

    def _wanted(self, shown: Shown) -> _Wanted:
        network = shown.log.network
        large = len(network.nodes) > MOST_SHOWN_WHOLE
        brief = frozenset(shown.log.state.evidence.findings if large else ())
        return network, _touched(shown) if large else frozenset(), self.expanded, brief


def _touched(shown: Shown) -> frozenset[str]:
    state = shown.log.state
    touched = {*state.findings, *(order.awaited[0] for order in state.pending)}
    touched.update(node for node, _ in state.confirmed)
    if shown.figures:
        touched.update(candidate.node for candidate in shown.figures.differential[:_LEADING])
    touched.update(shown.step.nodes if shown.step else ())
    touched.update(shown.selected[:1] if shown.selected else ())
    return frozenset(touched)


def _look(item: NodeItem, shown: Shown, recommended: tuple[str, ...], awaited: set[str]) -> Look:
    node, state = item.node, shown.log.state
    finding = state.findings.get(node.id)
    observed = finding.state if finding else None
    marks = (
        (shown.selected and shown.selected[0] == node.id, Tone.RED, "selected"),
        (node.id in recommended, Tone.ORANGE, "recommended"),
        (observed is not None, Tone.BLUE, "observed"),
        (node.id in awaited, Tone.GREY, "ordered"),
        (finding, Tone.GREY, "not counted" if finding and finding.latest.state else "unknown"),
    )
    tone, badge = next(((tone, badge) for on, tone, badge in marks if on), (Tone.GREY, ""))
    if any(key[0] == node.id for key in state.confirmed):
        badge = "✓ diagnosed"
    if observed is not None:
        shares = [float(name == observed) for name in node.states]
        figures = ["✓" if share else "" for share in shares]
    elif shown.figures:
        shares = shown.figures.posteriors[node.id].tolist()
        figures = list(map(percent, shares))
    else:
        shares, figures = [0.0] * len(node.states), [""] * len(node.states)
    return Look(tone, badge, state_lines(node, figures, shares, item.brief), is_dark())
