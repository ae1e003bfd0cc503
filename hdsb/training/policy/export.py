"""The actor as one ONNX file, which records its features and how it was made."""

import torch
from onnx import helper

from ...inquiry.learned import INPUTS, SIGNATURE, probe
from ..export import exported
from .agent import Actor


def as_onnx(actor: Actor, seed: int, command: str) -> bytes:
    example = dict(zip(INPUTS, map(torch.from_numpy, probe()), strict=True))
    model = exported(actor, example, ("scores", "go on"), {0: torch.export.Dim("patients")})
    answers = torch.cat([answer.flatten() for answer in actor(*example.values())]).tolist()
    record = {"seed": str(seed), "command": command, "probe": " ".join(f"{x:.6g}" for x in answers)}
    helper.set_model_props(model, SIGNATURE | record)
    return bytes(model.SerializeToString())
