"""Can't-miss diagnoses, and the watch that goes on after the clinician has judged.

A `trail` holds the outlooks from a judgement to the present, in order. The present is measured
against the most reassuring of them, so a slow drift counts as much as one large step.
"""

import math
from collections.abc import Sequence

from .model import Findings, Key, Model, Outlook, odds_change

#: Halved or doubled odds are a change that the clinician should hear of.
NOTABLE_CHANGE = math.log(2)
#: A diagnosis that is still this probable is not undermined, however far its odds fell.
STILL_SECURE = 0.9


def not_excluded(model: Model, outlook: Outlook, key: Key) -> bool:
    """Whether it is a can't-miss diagnosis at or above its threshold."""
    i = model.position[key]
    threshold = model.diagnoses[i].excluded_below
    return threshold is not None and bool(outlook.probability[i] >= threshold)


def standing_risks(model: Model, findings: Findings) -> tuple[Key, ...]:
    """The can't-miss diagnoses that are neither excluded nor observed, before any judgement."""
    if not model.limits.any():
        return ()
    outlook = model.outlook(findings)
    unobserved = (key for key in model.position if key[0] not in findings)
    return tuple(key for key in unobserved if not_excluded(model, outlook, key))


def undermined_from(model: Model, trail: Sequence[Outlook], key: Key) -> float | None:
    """The probability that a diagnosis has fallen from, if it has fallen far."""
    i, now = model.position[key], trail[-1]
    peak = max(trail, key=lambda outlook: outlook.probability[i])
    fell = odds_change(peak.log_odds, now.log_odds)[i] >= NOTABLE_CHANGE
    return float(peak.probability[i]) if fell and now.probability[i] < STILL_SECURE else None


def raised_from(model: Model, trail: Sequence[Outlook], key: Key) -> float | None:
    """The probability that a risk has risen from, if it crossed its threshold or rose far."""
    i, now = model.position[key], trail[-1]
    if not not_excluded(model, now, key):
        return None
    low = min(trail, key=lambda outlook: outlook.probability[i])
    rose = odds_change(now.log_odds, low.log_odds)[i] >= NOTABLE_CHANGE
    return float(low.probability[i]) if rose or not not_excluded(model, low, key) else None
