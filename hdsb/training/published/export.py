"""A published system as one ONNX file, which records the findings and diseases that it knows."""

import msgspec

from ...inquiry.policy_file import UNSEALED, sealed
from ...inquiry.published import OUTPUTS, SIGNATURE, Knowledge, probe
from ..policy_file import policy_file
from .simulator import System


def as_onnx(system: System, knowledge: Knowledge, command: str) -> bytes:
    record = SIGNATURE | {"knowledge": msgspec.json.encode(knowledge).decode(), "command": command}
    record["checksum"] = UNSEALED
    return sealed(policy_file(system, probe(len(knowledge.findings)), OUTPUTS, record))
