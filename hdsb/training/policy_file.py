"""A policy as one ONNX file, which records what it is and its answers to fixed inputs."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from onnx import helper
from torch import nn

from .export import exported


def policy_file(
    module: nn.Module,
    probe: Mapping[str, NDArray[Any]],
    outputs: Sequence[str],
    record: Mapping[str, str],
) -> bytes:
    example = {name: torch.from_numpy(array) for name, array in probe.items()}
    model = exported(module, example, outputs, {0: torch.export.Dim("patients")})
    answers = torch.cat([each.flatten().float() for each in module(*example.values())]).tolist()
    helper.set_model_props(model, {**record, "probe": " ".join(f"{x:.6g}" for x in answers)})
    return bytes(model.SerializeToString())
