import pytest

import hdsb


@pytest.fixture
def opened(tmp_path):
    """Saves text or bytes under a name, and opens that file."""

    def opened(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hdsb.load(tmp_path / name)

    return opened
