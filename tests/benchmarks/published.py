"""Regenerates the tables and the plot of docs/published.md.

    python -m tests.benchmarks.published DATA_FOLDER WORK_FOLDER

The first holds sd90, muzhi, dxy, mz10 and appendicitis. The second keeps each finished result:
empty it to measure afresh.
"""

import re
import sys
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from hdsb.evaluation.metrics import Estimate
from hdsb.evaluation.table import interval
from tests.benchmarks import published_runs

PAGE = Path(__file__).parents[2] / "docs" / "published.md"
SETS = {"sd90": "SD-90", "muzhi": "Muzhi", "dxy": "Dxy", "mz10": "MZ-10"}
SYSTEMS = {
    "hrl": "Hierarchical DQN",
    "a-sidda": "A-SIDDA",
    "filters": "Filters and weights",
    "medria": "MedRIA",
}
PACES = {"quick": "Bundled, quick", "standard": "Bundled, standard"}
#: Accuracy and questions. The page names the sources.
PAPERS = {
    "hrl": {"sd90": (49.5, 16.2), "muzhi": (69.9, 2.8), "dxy": (69.7, 2.8), "mz10": (55.6, 7.0)},
    "a-sidda": {"sd90": (55.8, None)},
    "filters": {"sd90": (60.5, 19.2), "muzhi": (71.0, 2.9), "dxy": (71.9, 2.8)},
}
#: Each variant's method and switches, its title, and its accuracy in the paper.
ABLATIONS = (
    ("hrl", "Hierarchical DQN", 49.5),
    ("hrl double", "– as Double DQN", None),
    ("filters answer-weights symptom-weights", "– with the filters", 52.9),
    ("filters main-filter worker-filter", "– with the weighted network", 53.4),
    ("filters", "– with both", 60.5),
    ("a-sidda", "A-SIDDA", 55.8),
    ("a-sidda association", "– recommendation only", None),
    ("a-sidda recommendation", "– association only", None),
    ("a-sidda association recommendation", "– neither: its rewards alone", None),
    ("a-sidda context", "– self-report only", None),
    ("medria", "MedRIA", None),
    ("medria vae", "– without the VAE", None),
    ("medria fine-tuning", "– without fine-tuning", None),
    ("medria shaping", "– without shaped rewards", None),
    ("medria warm-start", "– without our warm start", None),
)
ASSISTED = {
    "physician's questions": ("The physician's own questions", 1, 1, "13.3; 14.4"),
    "questions alone": ("Alone: questions", 1, 1, "14.2; 16.3"),
    "recall alone": ("– recall, %", 100, 0, "55; 64"),
    "accuracy alone": ("– accuracy, %", 100, 0, ""),
    "Kendall distance": ("– Kendall's τ distance", 1, 2, "0.32"),
    "questions together": ("Together: questions", 1, 1, "12.6; 14.1"),
    "recall together": ("– recall, %", 100, 0, "95; 99"),
    "accuracy together": ("– accuracy, %", 100, 0, ""),
    "physician's share": ("– left to the physician, %", 100, 0, "46; 43"),
}


def shown(figure, scale=100, decimals=1):
    return interval(figure and Estimate(**figure), scale, decimals).replace(" to ", "–")


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def comparison(evaluated):
    def line(title, whose, method, figure):
        cells = (evaluated(name, method) for name in SETS)
        return title, whose, *(f"{shown(c[figure])}, {c['questions']['value']:.1f}" for c in cells)

    rows = [line(title, "Network's", pace, "accuracy") for pace, title in PACES.items()]
    for method, title in SYSTEMS.items():
        rows += (
            line(title, "Network's", method, "accuracy"),
            line("", "Own", method, "own accuracy"),
        )
        if paper := PAPERS.get(method):
            cells = (filter(None, paper.get(name, ())) for name in SETS)
            rows.append(("", "*Published*", *(", ".join(map("*{}*".format, c)) for c in cells)))
    return markdown(("Policy", "Diagnosis", *SETS.values()), rows)


def ablations(trained):
    rows = []
    for variant, title, paper in ABLATIONS:
        found = trained("sd90", *variant.split())
        rows.append(
            (
                title,
                shown(found["own accuracy"]),
                f"*{paper}*" if paper else "",
                f"{found['questions']['value']:.1f}",
                *(shown(found[name], 1, 3) for name in ("IReS-1", "IReS-2")),
                f"{found['minutes']:.0f}",
            )
        )
    header = "System", "Accuracy, %", "Published", "Questions", "IReS-1", "IReS-2", "Minutes"
    return markdown(header, rows)


def physician(assisted):
    runs = [(name, who) for name in ("mz10", "appendicitis") for who in ("medria", "bundled")]
    rows = []
    for figure, (title, scale, decimals, paper) in ASSISTED.items():
        cells = [shown(assisted(*run)[figure], scale, decimals) for run in runs]
        if figure == "Kendall distance":
            # A spreadsheet's columns are not the order in which anything was asked.
            cells[2:] = "", ""
        rows.append((title, *cells, paper and f"*{paper}*"))
    header = "MZ-10: MedRIA", "Bundled", "Appendicitis: MedRIA", "Bundled", "Published"
    return markdown(("", *header), rows)


def plot(evaluated):
    figure = Figure(figsize=(9, 6.6), layout="constrained")
    for axes, (name, title) in zip(figure.subplots(2, 2).flat, SETS.items(), strict=True):
        for i, (method, label) in enumerate((SYSTEMS | PACES).items()):
            found, own = evaluated(name, method), method in SYSTEMS
            style = {"color": f"C{i}" if own else "black", "marker": "osD^v*"[i], "ms": 7}
            value, low, high = (100 * x for x in found[f"{'own ' * own}accuracy"].values())
            errors = [[value - low], [high - value]]
            axes.errorbar(found["questions"]["value"], value, errors, ls="", label=label, **style)
            accuracy, questions = PAPERS.get(method, {}).get(name, (None, None))
            if questions:
                axes.plot(questions, accuracy, ls="", mfc="none", mew=1.5, **style)
            elif accuracy:
                axes.axhline(accuracy, color=style["color"], ls=":")
        axes.set(title=title, xlabel="Mean questions", ylabel="Accuracy, %", xlim=(0, None))
        axes.grid(alpha=0.3)
    key = "Filled: measured here, with 95% intervals. Hollow or dotted: as published."
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, title=key)
    figure.savefig(PAGE.with_suffix(".png"), dpi=100)


def main(data, work):
    work.mkdir(parents=True, exist_ok=True)
    page = PAGE.read_text("utf-8")
    for table, job in (
        (comparison, published_runs.evaluated),
        (ablations, published_runs.trained),
        (physician, published_runs.assisted),
    ):
        text = table(partial(job, data, work))
        page = re.sub(rf"(<!-- {table.__name__} -->\n\n)(\|.*\n)*", rf"\g<1>{text}", page)
    PAGE.write_text(page, "utf-8")
    plot(partial(published_runs.evaluated, data, work))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
