"""Exact inference: compile a network once, then ask for posteriors, joints and samples."""

from .engine import MAX_BYTES, Beliefs, Engine
from .parts import posteriors_in_parts
from .results import Joints, LeftOut

__all__ = ["MAX_BYTES", "Beliefs", "Engine", "Joints", "LeftOut", "posteriors_in_parts"]
