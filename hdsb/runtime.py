"""Running ONNX models. No other module imports onnxruntime, which sends telemetry by default."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from .errors import FileError
from .files import MEGABYTE, read_bytes

MAX_BYTES = 1000 * MEGABYTE

# At import, so that it also holds for an exporter that loads onnxruntime by itself.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def preload() -> None:
    """Load onnxruntime now, and not with the first model."""
    import onnxruntime  # noqa: F401


class OnnxModel:
    """A model file, ready to run on one thread. It may be shared between threads."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        """Raises `FileError`, naming the file, if it is missing or is no model."""
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self.path = path
        content = content or read_bytes(path, MAX_BYTES)
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
            self.metadata: Mapping[str, str] = self._session.get_modelmeta().custom_metadata_map
        except Exception:  # onnxruntime's errors share no narrower base.
            raise self.damaged("it is not an ONNX model") from None

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        try:
            return list(self._session.run(None, inputs))
        except Exception:
            raise self.damaged("it cannot be run") from None

    def damaged(self, reason: str) -> FileError:
        return FileError(f"The model file {self.path} is damaged or of another kind: {reason}.")
