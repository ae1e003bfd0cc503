"""Opening a policy's ONNX file, whether it is of the bundled kind or a published system."""

import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

from ..files import read_bytes
from ..runtime import MAX_BYTES, OnnxModel
from . import learned, published

#: What a file records as its checksum while that is worked out.
UNSEALED = "unsealed".ljust(64, "-")


def sealed(content: bytes) -> bytes:
    """With its own SHA-256 in place of `UNSEALED`. A probe reaches only a few of the workers."""
    return content.replace(UNSEALED.encode(), hashlib.sha256(content).hexdigest().encode())


class PolicyFile(OnnxModel):
    """It is read once, so that what is checked, run, named by its digest and copied is the same."""

    def __init__(self, path: Path) -> None:
        self.content = read_bytes(path, MAX_BYTES)
        self.digest = hashlib.sha256(self.content).hexdigest()
        super().__init__(path, self.content)


def open_policy(path: Path) -> PolicyFile:
    """Raises `FileError`, naming the file, if it is missing, damaged or no policy."""
    model = PolicyFile(path)
    kind = published if published.holds_one(model) else learned
    for key, wanted in kind.SIGNATURE.items():
        if model.metadata.get(key) != wanted:
            raise model.damaged(f"it does not record the {key} that this program uses")
    checksum = model.metadata.get("checksum", "").encode()
    if checksum and sealed(model.content.replace(checksum, UNSEALED.encode())) != model.content:
        raise model.damaged("it has changed since it was written")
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
