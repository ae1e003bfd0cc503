"""JSON on standard output."""

import msgspec


def print_json(value: object) -> None:
    """Indented. An infinite number, such as a ranking index, is written as null."""
    print(msgspec.json.format(msgspec.json.encode(value)).decode())
