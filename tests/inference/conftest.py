import math

import pytest

from hdsb.inference import elimination, engine, groups, lanes, plan, products, propagation, scopes

# Left alone, a network small enough to enumerate compiles to a clique or two and takes one path.
_SPLIT = {(plan, "CLIQUE_OVERHEAD"): -math.inf}
_BUNDLED = {(plan, "BUNDLE_ABOVE"): 0, (plan, "BUNDLE_SHRINK"): 1}
_LARGE = {
    (scopes, "INDEXED_CELLS"): 0,
    (scopes, "RUN_CELLS"): 3,
    (lanes, "WIDE_SEPARATOR"): 0,
    (groups, "_FEWER"): 0.5,
    (products, "SLAB"): 16,
    (elimination, "_GOOD_ENOUGH_CELLS"): 0,
}
_LOGARITHMS = {(propagation, "LEAST_LINEAR_LOG"): 1.0}
PATHS = {
    "as shipped": {},
    "many cliques": _SPLIT,
    "rows go to the group": _SPLIT | {(groups, "_FEWER"): 0},
    "partly merged": {(plan, "CLIQUE_OVERHEAD"): -40, (scopes, "INDEXED_CELLS"): 12},
    "as if large": _SPLIT | _LARGE,
    "bundled": _SPLIT | _LARGE | _BUNDLED,
    "in logarithms": _SPLIT | _LOGARITHMS,
    "large, in logarithms, a lane at a time": (
        _SPLIT | _LARGE | _LOGARITHMS | {(engine, "_MAX_LANE_BYTES"): 0}
    ),
}


@pytest.fixture(params=PATHS)
def every_path(request, monkeypatch):
    """Runs a test once for each way through the engine, by moving the sizes that choose it."""
    for (module, name), value in PATHS[request.param].items():
        monkeypatch.setattr(module, name, value)
