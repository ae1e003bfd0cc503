"""Times the readers: against pgmpy, on files of growing size, and on files that they must refuse.

python -m tests.benchmarks.formats

Times are the processor's, and the least of three runs.
"""

import gzip
import warnings
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

import hdsb
from hdsb.network import bare_network
from hdsb.network.formats import FORMAT_NAMES, MAX_BYTES, WRITERS

RUNS = 3
ENDINGS = (".bif", ".xml", ".xdsl", ".net", ".dne", ".pgmx", ".hdsb")
#: Its reader of Hugin's format is left out, as too slow to repeat.
PGMPY_READERS = {".bif": "BIF", ".xml": "XMLBIF", ".xdsl": "XDSL"}


def seconds(function, *arguments):
    times = []
    for _ in range(RUNS):
        start = process_time()
        function(*arguments)
        times.append(process_time() - start)
    return min(times)


def netica(network):
    """HDSB does not write this format or the next, so these give just the tables."""
    blocks = (
        f"node {node.id} {{ states = ({', '.join(node.states)});\n"
        f"parents = ({', '.join(node.parents)});\nprobs = ({figures(node.table, ', ')}); }};\n"
        for node in network.nodes.values()
    )
    return f"bnet N {{\n{''.join(blocks)}}};"


def openmarkov(network):
    variables, potentials = [], []
    for node in network.nodes.values():
        states = "".join(f'<State name="{state}"/>' for state in node.states)
        variables.append(
            f'<Variable name="{node.id}" type="finiteStates" role="chance">'
            f"<States>{states}</States></Variable>\n"
        )
        family = "".join(f'<Variable name="{name}"/>' for name in (node.id, *node.parents[::-1]))
        potentials.append(
            f'<Potential type="Table"><Variables>{family}</Variables>'
            f"<Values>{figures(node.table, ' ')}</Values></Potential>\n"
        )
    return (
        f'<ProbModelXML><ProbNet type="BayesianNetwork"><Variables>{"".join(variables)}</Variables>'
        f"<Potentials>{''.join(potentials)}</Potentials></ProbNet></ProbModelXML>"
    )


def figures(table, gap):
    return gap.join(map(repr, table.ravel().tolist()))


def written(network, path):
    if path.suffix in WRITERS:
        hdsb.save(network, path)
    else:
        path.write_text({".dne": netica, ".pgmx": openmarkov}[path.suffix](network))
    return path


def pathfinder(folder):
    """The BIF is the file that pgmpy ships, and the others are written from it."""
    warnings.simplefilter("ignore", FutureWarning)
    from pgmpy import readwrite

    packed = Path(find_spec("pgmpy").origin).parent / "utils/example_models/pathfinder.bif.gz"
    (bif := folder / "pathfinder.bif").write_bytes(gzip.decompress(packed.read_bytes()))
    print("| Pathfinder as | MB | HDSB, ms | pgmpy, ms | Ratio |\n|---|--:|--:|--:|--:|")
    for ending, name in PGMPY_READERS.items():
        path = bif if ending == ".bif" else written(hdsb.load(bif), bif.with_suffix(ending))
        reader = getattr(readwrite, f"{name}Reader")
        ours = seconds(hdsb.load, path)
        theirs = seconds(lambda reader, path: reader(str(path)).get_model(), reader, path)
        times = f"{1000 * ours:.0f} | {1000 * theirs:,.0f} | {theirs / ours:.1f}×"
        print(f"| {FORMAT_NAMES[ending]} | {path.stat().st_size / 1e6:.1f} | {times} |", flush=True)


def many_nodes(scale):
    """A chain in which each node has the two before it as parents."""
    rng, names = np.random.default_rng(0), [f"N{i}" for i in range(500 * scale)]
    tables = {}
    for i, name in enumerate(names):
        parents = names[max(i - 2, 0) : i]
        tables[name] = (("a", "b", "c"), parents, rng.dirichlet(np.ones(3), (3,) * len(parents)))
    return bare_network("chain", tables)


def one_table(scale):
    """A node with two parents of many states."""
    rng, sizes = np.random.default_rng(0), {"A": 100, "B": 50 * scale}
    tables = {n: ([f"s{i}" for i in range(k)], [], np.full(k, 1 / k)) for n, k in sizes.items()}
    tables["C"] = (("a", "b", "c"), list(sizes), rng.dirichlet(np.ones(3), tuple(sizes.values())))
    return bare_network("table", tables)


def growth(folder):
    print("\n| ms per MB | Nodes: 500 | 2,000 | 8,000 | Rows: 5,000 | 20,000 | 80,000 |")
    print("|---|" + "--:|" * 6)
    networks = [shape(scale) for shape in (many_nodes, one_table) for scale in (1, 4, 16)]
    for ending in ENDINGS:
        paths = (written(network, folder / f"grown{ending}") for network in networks)
        rates = (1e9 * seconds(hdsb.load, path) / path.stat().st_size for path in paths)
        print(f"| {FORMAT_NAMES[ending]} | {' | '.join(f'{r:.0f}' for r in rates)} |", flush=True)


def refusals(folder):
    def full(piece):
        return piece * (MAX_BYTES // len(piece) - 20)

    laughs = "".join(f'<!ENTITY a{i + 1} "{f"&a{i};" * 10}">' for i in range(10))
    names = [f"P{i}" for i in range(30)]
    wide = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names)
    files = {
        "200 MB of spaces": (".bif.gz", gzip.compress(b" " * 10 * MAX_BYTES, 1)),
        "Entities that expand to 10¹⁰": (".xml", f'<!DOCTYPE b [<!ENTITY a0 "a">{laughs}]><b/>'),
        "A table of 2³⁰ cells": (".bif", f"{wide} probability ({' '.join(names)}) {{ }}"),
        "20 MB of nested elements": (".xdsl", full("<a>")),
        "20 MB of nested brackets": (".net", "potential (A) { data = " + full("(((((")),
        "20 MB of nested blocks": (".dne", full("a {")),
        "20 MB of nested arrays": (".hdsb", "a = " + full("[")),
        "20 MB of nested keys": (".hdsb", full("a.") + "a = 1"),
        "20 MB of empty elements": (".pgmx", "<a>" + full("<b/>")),
        "20 MB of empty blocks": (".net", full("a {}")),
        "20 MB of prose": (".bif", full("Not a network. ")),
    }
    print("\n| File | As | Refused in, ms |\n|---|---|--:|")
    for what, (ending, content) in files.items():
        path = folder / f"wrong{ending}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        print(f"| {what} | `{ending}` | {1000 * seconds(refuse, path):,.1f} |", flush=True)


def refuse(path):
    with suppress(hdsb.HdsbError):
        hdsb.load(path)
        raise AssertionError(f"{path} was opened.")


def main():
    with TemporaryDirectory() as folder:
        for part in (pathfinder, growth, refusals):
            part(Path(folder))


if __name__ == "__main__":
    main()
