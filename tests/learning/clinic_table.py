"""Made-up patients with or without flu, and patients drawn from a network, as tables."""

import csv
import io

import numpy as np

from hdsb.learning.cases import Choices, prepare
from hdsb.learning.new_network import learn
from hdsb.sheets.sheet import read_sheet


def flu_rows(count=200, seed=0, blanks=0.1):
    """A header and rows. Shivers nearly always follow the cough, and Shoe size tells nothing."""
    rng = np.random.default_rng(seed)
    ill = rng.random(count) < 0.4
    cough = rng.random(count) < np.where(ill, 0.8, 0.25)
    columns = {
        "Temperature (°C)": rng.normal(np.where(ill, 38.4, 37.2), 0.7).round(1),
        "Cough": np.where(cough, "yes", "no"),
        "Shivers": np.where(cough ^ (rng.random(count) < 0.05), "yes", "no"),
        "Throat": np.where(
            rng.random(count) < np.where(ill, 0.7, 0.2),
            rng.choice(["red", "coated"], count),
            "clear",
        ),
        "Shoe size": rng.integers(35, 47, count),
    }
    cells = {
        name: np.where(rng.random(count) < blanks, "", values.astype(str)).tolist()
        for name, values in columns.items()
    }
    cells["Diagnosis"] = np.where(ill, "flu", "no flu").tolist()
    return [list(cells), *map(list, zip(*cells.values(), strict=True))]


def drawn_rows(engine, count, seed=0, hidden=(), blanks=0.0):
    rng = np.random.default_rng(seed)
    nodes = [node for node in engine.network.nodes.values() if node.id not in hidden]
    drawn = engine.infer().sample(rng, count)
    columns = [
        np.where(rng.random(count) < blanks, "", np.array(node.states)[drawn[node.id]]).tolist()
        for node in nodes
    ]
    return [[node.id for node in nodes], *map(list, zip(*columns, strict=True))]


def with_column(rows, heading, cells):
    return [[cell, *row] for cell, row in zip([heading, *cells], rows, strict=True)]


def as_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def saved(folder, content, name="cases.csv"):
    """`content` is rows, or the file's text. A workbook takes rows, or rows by sheet."""
    path = folder / name
    if path.suffix != ".xlsx":
        path.write_text(
            content if isinstance(content, str) else as_text(content), "utf-8", newline=""
        )
        return path
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for title, rows in (content if isinstance(content, dict) else {"Cases": content}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([_typed(cell) for cell in row])
    book.save(path)
    return path


def _typed(cell):
    try:
        return float(cell) if isinstance(cell, str) else cell
    except ValueError:
        return cell or None


def ready(folder, content, target="Diagnosis", name="cases.csv", **choices):
    return prepare(read_sheet(saved(folder, content, name)), Choices(target, **choices))


def learned_from(folder, content, **options):
    return learn(ready(folder, content), "flu", **{"folds": 2} | options)
