"""PyTorch modules as ONNX."""

import logging
import warnings
from collections.abc import Mapping, Sequence

import onnx
import torch
from torch import Tensor, nn

from .. import runtime  # noqa: F401  The exporter may load onnxruntime, with its telemetry.

OPSET = 18


def exported(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    free_axes: Mapping[int, torch.export.Dim],
) -> onnx.ModelProto:
    """`inputs` are an example, by name. Each has `free_axes`, which are at least 2 long in it."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=(dict(free_axes),) * len(inputs),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    # The exporter notes each node's source line, with this computer's paths.
    for part in (model.graph, *model.graph.node):
        del part.metadata_props[:]
    return model
