"""One system trained on the toy task by the command, for all the tests that use such a file."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from hdsb.cli import app
from tests.training.published.toy import toy_lines, written


@cache
def toy_folder():
    """It holds toy.jsonl, toy.hdsb and toy.onnx."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    cases = str(written(folder / "toy.jsonl", toy_lines()))
    train = ["train", "policy", "--method", "hrl", "--cases", cases, "--rounds", "4"]
    app([*train, "-o", str(folder / "toy.onnx")], standalone_mode=False)
    app(["learn", cases, "-o", str(folder / "toy.hdsb")], standalone_mode=False)
    return folder
