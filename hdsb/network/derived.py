"""One bound on all that is remembered about networks, so that memory stays flat over a shift."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, cast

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


@lru_cache(MOST_NETWORKS)
def _shelf(network: Network) -> dict[object, Callable[..., object]]:
    return {}
