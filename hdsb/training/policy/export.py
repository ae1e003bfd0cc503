"""The actor as one ONNX file, which records its features and how it was made."""

from ...inquiry.learned import SIGNATURE, probe
from ..policy_file import policy_file
from .agent import Actor


def as_onnx(actor: Actor, seed: int, command: str) -> bytes:
    record = SIGNATURE | {"seed": str(seed), "command": command}
    return policy_file(actor, probe(), ("scores", "go on"), record)
