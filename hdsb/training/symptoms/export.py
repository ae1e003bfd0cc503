"""A trained classifier as one ONNX file, which carries its own labels and words."""

from typing import Any

import msgspec
import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ...errors import TooLargeError
from ...files import MEGABYTE
from ...intake.model import METADATA_KEY, MOST_TOKENS, Card
from ...runtime import MAX_BYTES
from ..export import exported
from .classifier import Classifier


def check_size(embedding: nn.Module) -> None:
    size = 4 * sum(weights.numel() for weights in embedding.parameters())
    if size > 0.95 * MAX_BYTES:
        raise TooLargeError(
            f"The model would take {size / MEGABYTE:.0f} MB, and HDSB loads up to "
            f"{MAX_BYTES / MEGABYTE:.0f} MB. Choose a smaller encoder or fewer dimensions."
        )


def as_onnx(embedding: nn.Module, model: Classifier, card: Card, example: Tensor) -> bytes:
    """From "ids" for one text to "probabilities". `example` has at least two words."""
    front, length = (
        nn.Sequential(embedding, model.norm),
        torch.export.Dim("length", max=MOST_TOKENS),
    )
    whole = exported(front, {"ids": example[None]}, ["vectors"], {1: length})
    _append_classifier(whole.graph, model)
    helper.set_model_props(whole, {METADATA_KEY: msgspec.json.encode(card).decode()})
    return bytes(whole.SerializeToString())


def _append_classifier(graph: onnx.GraphProto, model: Classifier) -> None:
    """Written out as ONNX's own LSTM, which takes a text of any length."""

    def both_ways(name: str) -> Tensor:
        ways = [getattr(model.lstm, f"{name}_l0{way}").chunk(4) for way in ("", "_reverse")]
        # PyTorch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        return torch.stack([torch.cat([i, o, f, c]) for i, f, c, o in ways])

    weights = {
        "lstm_w": both_ways("weight_ih"),
        "lstm_r": both_ways("weight_hh"),
        "lstm_b": torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], 1),
        "dense_w": model.dense.weight,
        "dense_b": model.dense.bias,
        "time_axis": torch.tensor([0]),
        "one_row": torch.tensor([1, -1]),
    }
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value.detach()), name) for name, value in weights.items()
    )
    lstm = {"direction": "bidirectional", "hidden_size": model.lstm.hidden_size}
    steps: list[tuple[str, list[str], str, dict[str, Any]]] = [
        ("Transpose", ["vectors"], "by_time", {"perm": [1, 0, 2]}),
        ("LSTM", ["by_time", "lstm_w", "lstm_r", "lstm_b"], "states", lstm),
        ("ReduceMax", ["states", "time_axis"], "highest", {}),
        ("Reshape", ["highest", "one_row"], "summary", {}),
        ("Gemm", ["summary", "dense_w", "dense_b"], "logits", {"transB": 1}),
        ("Sigmoid", ["logits"], "probabilities", {}),
    ]
    graph.node.extend(helper.make_node(op, ins, [out], **more) for op, ins, out, more in steps)
    shape = [1, model.dense.out_features]
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, shape))
