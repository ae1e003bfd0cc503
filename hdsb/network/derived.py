"""One bound on all that is remembered about networks, so that memory stays flat over a shift."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from types import MethodType
from typing import Any, cast
from weakref import proxy

from .network import Network

MOST_NETWORKS = 8


def per_network[F: Callable[..., Any]](most: int = 1) -> Callable[[F], F]:
    """Caches a function whose first argument is a network, with `most` answers for each network.

    All that is known of a network is dropped together, once `MOST_NETWORKS` others have been used.
    """

    def decorate(function: F) -> F:
        @wraps(function)
        def remembered(network: Network, *rest: object) -> object:
            shelf = _shelf(network)
            if function not in shelf:
                shelf.setdefault(function, lru_cache(most)(partial(function, network)))
            return shelf[function](*rest)

        return cast(F, remembered)

    return decorate


def cached_method[F: Callable[..., Any]](method: F, most: int) -> F:
    """A cache for the method's own object to keep. It does not keep that object alive.

    With no cycle, a dropped engine is freed at once, and not in a long pause of the collector.
    """
    bound = cast(MethodType, method)
    return cast(F, lru_cache(most)(partial(bound.__func__, proxy(bound.__self__))))


@lru_cache(MOST_NETWORKS)
def _shelf(network: Network) -> dict[object, Callable[..., object]]:
    return {}
