"""`hdsb train symptoms`: train the model that suggests symptoms."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import HdsbError
from ..training.symptoms.settings import CBOW, SKIP_GRAM, Settings
from ..ward.site import load_site
from .options import ForceOption, JsonOption, check_output
from .output import print_json
from .progress import progress

if TYPE_CHECKING:
    from ..training.symptoms.scores import Scores

_USUAL = Settings()


def symptoms(
    table: Annotated[
        Path | None,
        typer.Argument(
            metavar="[CSV]",
            help="The columns text, labels (with | between them) and perhaps split. "
            "Without it, texts are generated from the vocabulary.",
        ),
    ] = None,
    *,
    out: Annotated[Path, typer.Option("--out", "-o", help="The .onnx file to write.")],
    embedding: Annotated[
        str,
        typer.Option(
            help="skip-gram, cbow, or a BERT encoder's folder or name on Hugging Face, "
            "such as aubmindlab/bert-base-arabertv02. A name is downloaded."
        ),
    ] = _USUAL.embedding,
    dimensions: Annotated[
        int, typer.Option(min=2, max=1000, help="Of Word2Vec's vectors.")
    ] = _USUAL.dimensions,
    units: Annotated[int, typer.Option(min=2, max=2000, help="Each way.")] = _USUAL.units,
    epochs: Annotated[int, typer.Option(min=1, help="At most.")] = _USUAL.epochs,
    least_texts: Annotated[
        int, typer.Option(min=1, help="Drop a label with fewer different texts.")
    ] = _USUAL.least_texts,
    arabic_only: Annotated[
        bool, typer.Option("--arabic-only", help="Remove English words, as the paper does.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = _USUAL.seed,
    as_json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Train the model that suggests symptoms from text, and report on held-out texts."""
    from ..intake.reader import reader_for
    from ..training.symptoms import generated
    from ..training.symptoms.table import read_examples

    check_output(out, ("onnx",), table, force=force)
    if embedding not in (SKIP_GRAM, CBOW) and not find_spec("transformers"):
        raise HdsbError(
            'This embedding needs transformers. In HDSB\'s folder, run: pip install ".[train]"'
        )
    if table:
        examples, source = read_examples(table), table.name
    else:
        vocabulary = reader_for(load_site()).vocabulary
        examples, source = generated.generated_examples(vocabulary, seed), generated.DESCRIPTION

    from ..training.symptoms.trainer import train

    settings = Settings(embedding, dimensions, units, epochs, least_texts, arabic_only, seed)
    with progress("Epochs, at most", epochs) as advance:

        def show(epoch: int, merit: float) -> None:
            advance(f"validation rank score {merit:.3f}")

        report = train(examples, source, out, settings, show)
    if as_json:
        print_json(report)
        return
    print(f"Wrote {out}: {report.labels:,} labels, from {report.training_texts:,} different texts.")
    if report.dropped_labels:
        print(f"Labels dropped as too rare: {report.dropped_labels:,}. They count as missed.")
    _print("Test texts", report.test)
    if report.unseen and report.unseen.texts < report.test.texts:
        _print("Those of them that are not among the training texts", report.unseen)


def _print(title: str, scores: Scores) -> None:
    def row(name: str, shares: tuple[float, ...]) -> None:
        print(f"  {name:<14}" + "".join(f"{share:>8.1%}" for share in shares))

    print(f"\n{title}: {scores.texts:,}\n  {'k':<14}" + "".join(f"{k:>8}" for k in range(1, 6)))
    row("precision@k", scores.precision)
    row("recall@k", scores.recall)
    print(f"  Hit rate, a right label in the top five: {scores.hit_rate:.1%}")
    print("  At least k right in the top five, for the texts with G labels")
    for size, shares in scores.groups.items():
        row(f"G{size}", shares)
