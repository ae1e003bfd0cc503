"""Random networks with clinical meaning, so that the policy learns no one network by heart."""

import math
from typing import Any

import numpy as np

from ...inquiry.facts import STAGES
from ...network import About, Array, Naming, Network, Node, Role, Service, Stage
from ...network.noisy import Link, Noisy

NO_YES = ("No", "Yes")
_THRESHOLDS = (0.005, 0.01, 0.02, 0.02)


def random_network(seed: int) -> Network:
    """For an even seed, one diagnosis of many. For an odd one, diagnoses that may coexist."""
    rng = np.random.default_rng([seed, 1])
    # Half of the first kind are like a questionnaire: every question costs the same.
    plain = seed % 4 == 0
    risky = 0.0 if rng.random() < (0.7 if plain else 0.3) else 0.25
    causes, findings = _coexisting(rng, risky) if seed % 2 else _one_of_many(rng, risky, plain)
    terms = [{"stage": Stage.HISTORY}] * len(findings) if plain else _terms(rng, findings)
    nodes = [
        Node.create(f"f{i}", role=Role.FINDING, states=NO_YES, parents=parents, table=table, **more)
        for i, ((parents, table), more) in enumerate(zip(findings, terms, strict=True))
    ]
    about = About(least_value=0.01 if plain else 0.002)
    return Network(f"random {seed}", [*causes, *nodes], about)


_Findings = list[tuple[tuple[str, ...], Array]]


def _one_of_many(
    rng: np.random.Generator, risky: float, plain: bool
) -> tuple[list[Node], _Findings]:
    count = round(_between(rng, 4, 48 if plain else 20))
    width = round(min(140, 12 + count * _between(rng, 1.5, 5)))
    chances = np.full((count, width), _between(rng, 0.0005, 0.03))
    popular = rng.dirichlet(np.full(width, 1.5))
    typical = _between(rng, 0.25, 2.5)
    for row in chances:
        own = rng.choice(width, rng.integers(5, 13), replace=False, p=popular)
        row[own] = rng.beta(typical, 1.3, len(own)).clip(0.03, 0.95)
    states = tuple(f"d{i}" for i in range(count))
    disease = Node.create(
        "disease",
        role=Role.DIAGNOSIS,
        states=states,
        table=rng.dirichlet(np.full(count, _between(rng, 2, 50))),
        diagnoses={state: _naming(rng, risky) for state in states},
    )
    return [disease], [(("disease",), np.column_stack([1 - c, c])) for c in chances.T]


def _coexisting(rng: np.random.Generator, risky: float) -> tuple[list[Node], _Findings]:
    count = int(rng.integers(3, 13))
    priors = (rng.dirichlet(np.full(count, 1.5)) * _between(rng, 0.4, 1.2)).clip(0.003, 0.4)
    causes = [
        Node.create(
            f"d{i}",
            role=Role.DIAGNOSIS,
            states=NO_YES,
            table=np.array([1 - prior, prior]),
            diagnoses={"Yes": _naming(rng, risky)},
        )
        for i, prior in enumerate(priors)
    ]

    def effect(among: int, strong: bool) -> tuple[tuple[str, ...], Array]:
        picked = rng.choice(among, min(among, 1 + rng.poisson(0.6 if strong else 1.5)), False)
        parents = tuple(causes[i].id for i in picked)
        strengths = rng.uniform(0.6, 0.98, 99) if strong else rng.uniform(0.1, 0.8, 99)
        links = (Link(name, "Yes", (s,)) for name, s in zip(parents, strengths, strict=False))
        leak = _between(rng, 0.005, 0.06) if strong else _between(rng, 0.01, 0.2)
        rule = Noisy(("Yes",), (leak,), tuple(links))
        return parents, rule.table(NO_YES, dict.fromkeys(parents, NO_YES))

    for i in range(rng.integers(0, 4)):
        parents, table = effect(count, strong=True)
        causes.append(
            Node.create(f"m{i}", role=Role.MECHANISM, states=NO_YES, parents=parents, table=table)
        )
    width = round(4 + count * _between(rng, 2, 5))
    return causes, [effect(len(causes), rng.random() < 0.35) for _ in range(width)]


def _terms(rng: np.random.Generator, findings: _Findings) -> list[dict[str, Any]]:
    """Stages, costs, panels and gates. A telling finding tends to be a dear test."""
    contrast = np.array([np.ptp(table[..., 1]) for _, table in findings])
    order = np.argsort(np.argsort(contrast + rng.normal(0, 0.25, len(findings))))
    stages = np.digitize(order / len(findings), (0.45, 0.7))
    steep = rng.choice((0.0, 0.6, 1.0, 1.3))
    terms: list[dict[str, Any]] = []
    for i, place in enumerate(stages.tolist()):
        stage, test = STAGES[place], place == 2
        cost = math.exp(steep * ((0, 0.6, 2)[place] + rng.normal(0, (0.2, 0.3, 0.8)[place])))
        more: dict[str, Any] = {"stage": stage, "cost": cost}
        alike = [j for j in range(i) if stages[j] == place]
        if alike and rng.random() < (0.3 if place else 0.1):
            partner = terms[rng.choice(alike)]
            panel = partner.setdefault("panel", f"panel {i}")
            if sum(each.get("panel") == panel for each in terms) < 4:
                terms.append(partner)
                continue
        if test:
            more |= {"service": Service.LABORATORY, "harm": "radiation" * (rng.random() < 0.15)}
        gates = [j for j in range(i) if stages[j] == 0 and not {"gate", "panel"} & set(terms[j])]
        if gates and rng.random() < 0.1:
            more["gate"] = f"f{rng.choice(gates)}"
        terms.append(more)
    return terms


def _naming(rng: np.random.Generator, risky: float) -> Naming:
    return Naming(excluded_below=float(rng.choice(_THRESHOLDS)) if rng.random() < risky else None)


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    """Uniform in the logarithm."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))
