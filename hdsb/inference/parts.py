"""Posteriors of a network that is too large to compile whole.

A node that is neither asked about, nor observed, nor upstream of one that is, sums to 1 and can be
left out. What remains often has far fewer loops.
"""

from collections.abc import Iterator, Mapping, Sequence

from ..network import Array, Network
from .engine import MAX_BYTES, Engine
from .evidence import Findings
from .plan import make_plan
from .results import ByNode

#: Parts are split down to this size if they can be, since several small ones are quicker.
_COMFORTABLE_BYTES = 100_000_000


def posteriors_in_parts(
    network: Network, findings: Findings | None = None, *, max_bytes: int = MAX_BYTES
) -> Mapping[str, Array]:
    """P(node | findings) for every node, exactly, and with no findings the priors.

    It compiles anew at each call. Raises `TooLargeError` if one node, with the findings and all
    that is upstream of them, is too much for `max_bytes`.
    """
    observed = [network.nodes[name].id for name in findings or ()]
    ends = [name for name in network.order if not network.children[name]]
    found: dict[str, Array] = {}
    for part in _parts(network, ends, observed, min(max_bytes, _COMFORTABLE_BYTES)):
        found |= Engine(part, max_bytes=max_bytes).posteriors(findings)
    return ByNode(network, {name: found[name] for name in network.nodes})


def _parts(
    network: Network, ends: Sequence[str], observed: Sequence[str], size: int
) -> Iterator[Network]:
    part = network.upstream_part(*ends, *observed)
    if len(ends) == 1 or ((plan := make_plan(part)) and plan.bytes <= size):
        yield part
    else:
        # The last nodes have the most upstream, so what cannot fit is found first.
        yield from _parts(network, ends[len(ends) // 2 :], observed, size)
        yield from _parts(network, ends[: len(ends) // 2], observed, size)
