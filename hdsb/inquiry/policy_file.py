"""Opening a policy's ONNX file, whether it is of the bundled kind or a published system."""

from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

from ..runtime import OnnxModel
from . import learned, published


def open_policy(path: Path) -> OnnxModel:
    """Raises `FileError`, naming the file, if it is missing, damaged or no policy."""
    model = OnnxModel(path)
    kind = published if published.holds_one(model) else learned
    for key, wanted in kind.SIGNATURE.items():
        if model.metadata.get(key) != wanted:
            raise model.damaged(f"it does not record the {key} that this program uses")
    if kind is published:
        inputs = published.probe(len(published.knowledge(model).findings))
    else:
        inputs = learned.probe()
    answers = np.concatenate(model.run(inputs), axis=None)
    try:
        recorded = np.array(model.metadata.get("probe", "").split(), float)
        sound = np.allclose(answers, recorded, rtol=1e-3, atol=1e-3)
    except ValueError:
        sound = False
    if not sound:
        raise model.damaged("it no longer gives the answers that it records")
    return model


@cache
def bundled_policy() -> OnnxModel:
    return open_policy(Path(str(resources.files("hdsb_resources") / "policy.onnx")))
