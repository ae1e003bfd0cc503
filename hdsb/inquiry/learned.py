"""The learned policy, run from its ONNX file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime import OnnxModel
from .features import CASE_FEATURES, SHORTLIST, STEP_FEATURES, features
from .policy import Rating
from .prospect import Prospect
from .rules import Ruling

#: What a policy's file must record for this program to use it.
SIGNATURE = {
    "kind": "hdsb inquiry policy",
    "version": "1",
    "step features": "; ".join(STEP_FEATURES),
    "case features": "; ".join(CASE_FEATURES),
}
INPUTS = ("steps", "case", "listed")

#: Steps off the shortlist keep their rough order, below all that are on it.
_BELOW_THE_LIST = -1e4


@dataclass(frozen=True)
class Learned:
    model: OnnxModel
    #: What the network's `least_value` is multiplied by. More stops sooner.
    thrift: float

    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating:
        seen = features(prospect, ruling, self.thrift * prospect.least_value)
        inputs = seen.steps, seen.case, seen.listed
        rated, go_on = self.model.run(dict(zip(INPUTS, inputs, strict=True)))
        scores, (patients, places) = seen.promise + _BELOW_THE_LIST, np.nonzero(seen.listed)
        scores[seen.shortlist[patients, places], patients] = rated[patients, places]
        return Rating(scores, go_on > 0)


def probe() -> dict[str, NDArray[Any]]:
    """Fixed inputs. A file records its answers to them, so that changed weights are noticed."""
    steps = np.sin(np.arange(2 * SHORTLIST * len(STEP_FEATURES), dtype=np.float32))
    case = np.cos(np.arange(2 * len(CASE_FEATURES), dtype=np.float32))
    inputs = steps.reshape(2, SHORTLIST, -1), case.reshape(2, -1), np.ones((2, SHORTLIST), bool)
    return dict(zip(INPUTS, inputs, strict=True))
