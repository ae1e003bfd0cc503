"""The differential as the content of a FHIR RiskAssessment."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from ..case import Assessment, Log
from ..errors import ImpossibleFindingsError
from ..network import Diagnosis
from ..reasoning import wording
from .fhir_elements import Json, concept, diagnosis_concept, element, instant, notes, quantity
from .report import provenance

#: Within this of certainty a probability is a range, as it is in the window.
NEAR_CERTAIN = 0.001


def risk_assessment(log: Log, at: datetime, now: Assessment | ImpossibleFindingsError) -> Json:
    """There is no probability before a complaint, nor for findings that cannot hold together."""
    network = log.network
    listed: list[tuple[Diagnosis, float | None, bool]]
    if isinstance(now, ImpossibleFindingsError):
        listed = [
            (diagnosis, None, True)
            for key, diagnosis in network.diagnoses.items()
            if diagnosis.cant_miss and key not in log.state.confirmed
        ]
        remarks = [f"No probability is given. {now}"]
    else:
        listed = [
            (network.diagnoses[c.key], c.probability if now.has_complaint else None, c.open_risk)
            for c in now.differential
        ]
        remarks = list(_remarks(now))
    about = provenance(network)
    return element(
        status="final" if isinstance(now, Assessment) and now.has_complaint else "registered",
        method=concept([], f"HDSB, with the Bayesian network {network.title}"),
        code=concept([], "Differential diagnosis"),
        occurrenceDateTime=instant(at),
        prediction=[
            element(
                outcome=diagnosis_concept(network, diagnosis),
                **_probability(probability),
                rationale=_rationale(probability, open_risk=open_risk),
            )
            for diagnosis, probability, open_risk in listed
        ],
        note=notes(
            [
                _titled(wording.UNSTABLE, (flag.label for flag in log.state.evidence.flags)),
                _titled(wording.OUTSIDE_SCOPE, log.state.outside_scope),
                _titled("Not excluded", (d.label for d, _, open_risk in listed if open_risk)),
                network.about.caveat,
                *remarks,
                _titled("Findings not in this network", log.state.texts(findings=True)),
                *(
                    f"Closed by the clinician: {network.diagnoses[key].label}: {made.reason}"
                    for key, made in log.state.closed_risks.items()
                ),
                about.title,
                *(line.text for line in about.lines),
            ]
        ),
    )


def reopened(now: Assessment) -> str:
    return _titled("Differential reopened", (alert.message for alert in now.reopened))


def _remarks(now: Assessment) -> Iterator[str]:
    if not now.has_complaint:
        yield "No probability is given: no abnormal finding has been entered."
    yield reopened(now)
    yield _titled(wording.LOOK_OUTSIDE, now.outside)
    yield _titled("Conflicting findings", (conflict.label for conflict in now.conflicts))


def _probability(probability: float | None) -> Json:
    """R4 gives both forms in percent (its rules ras-1 and ras-2)."""
    if probability is None:
        return {}
    if NEAR_CERTAIN <= probability <= 1 - NEAR_CERTAIN:
        return {"probabilityDecimal": round(100 * probability, 2)}
    margin = 100 * NEAR_CERTAIN
    low, high = (0, margin) if probability < NEAR_CERTAIN else (100 - margin, 100)
    return {"probabilityRange": {"low": quantity(low, "%"), "high": quantity(high, "%")}}


def _rationale(probability: float | None, *, open_risk: bool) -> str:
    # The figure is repeated in words, for a reader that takes the decimal for a fraction of 1.
    parts = (
        "" if probability is None else f"Probability {wording.percent(probability)}.",
        "Can't-miss diagnosis, not excluded." if open_risk else "",
    )
    return " ".join(filter(None, parts))


def _titled(title: str, words: Iterable[str]) -> str:
    listed = "; ".join(dict.fromkeys(words))
    return listed and f"{title}: {listed}."
