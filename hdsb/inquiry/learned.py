"""The learned policy, run from its ONNX file."""

from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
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
        rated, go_on = _run(self.model, seen.steps, seen.case, seen.listed)
        scores, (patients, places) = seen.promise + _BELOW_THE_LIST, np.nonzero(seen.listed)
        scores[seen.shortlist[patients, places], patients] = rated[patients, places]
        return Rating(scores, go_on > 0)


def open_policy(path: Path) -> OnnxModel:
    """Raises `FileError`, naming the file, if it is missing, damaged or no policy."""
    model = OnnxModel(path)
    for key, wanted in SIGNATURE.items():
        if model.metadata.get(key) != wanted:
            raise model.damaged(f"it does not record the {key} that this program uses")
    answers = np.concatenate(_run(model, *probe()), axis=None)
    try:
        recorded = np.array(model.metadata.get("probe", "").split(), float)
        sound = np.allclose(answers, recorded, rtol=1e-3, atol=1e-3)
    except ValueError:
        sound = False
    if not sound:
        raise model.damaged("it no longer gives the answers that it records")
    return model


def probe() -> tuple[NDArray[Any], ...]:
    """Fixed inputs. A file records its answers to them, so that changed weights are noticed."""
    steps = np.sin(np.arange(2 * SHORTLIST * len(STEP_FEATURES), dtype=np.float32))
    case = np.cos(np.arange(2 * len(CASE_FEATURES), dtype=np.float32))
    return steps.reshape(2, SHORTLIST, -1), case.reshape(2, -1), np.ones((2, SHORTLIST), bool)


def _run(model: OnnxModel, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
    return model.run(dict(zip(INPUTS, inputs, strict=True)))


@cache
def bundled_policy() -> OnnxModel:
    return open_policy(Path(str(resources.files("hdsb_resources") / "policy.onnx")))
