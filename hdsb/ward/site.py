"""A site's own costs, turnarounds, available tests, services, red flags and words: `site.toml`."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec

from ..errors import FileError, UnknownNameError
from ..files import MEGABYTE, read_text
from ..folders import site_path
from ..inquiry.situation import Terms
from ..network import Network, Service, bundled_names
from ..network.formats import READERS
from ..network.names import Names, fold, quote
from ..network.node import Cost, Minutes
from ..reasoning.red_flags import Rule, standard_rules


class ServiceTerms(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How many orders run at once, and the share of samples that fail in a simulation."""

    capacity: Annotated[int, msgspec.Meta(ge=1, le=10_000)]
    failure_rate: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0


STANDARD_SERVICES = {
    Service.BEDSIDE: ServiceTerms(2),
    Service.MONITOR: ServiceTerms(20),
    Service.LABORATORY: ServiceTerms(8, failure_rate=0.03),
    Service.IMAGING: ServiceTerms(1, failure_rate=0.01),
}


class _Test(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    cost: Cost | None = None
    turnaround: Minutes | None = None
    available: bool = True


class _Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    idle_minutes: Annotated[float, msgspec.Meta(gt=0, le=1e6)] = 10.0
    services: dict[Service, ServiceTerms] = {}
    tests: dict[str, dict[str, _Test]] = {}
    red_flags: tuple[Rule, ...] = ()
    drop_red_flags: tuple[str, ...] = ()
    vocabulary: str | tuple[str, ...] = ()
    symptom_model: str = ""


@dataclass(frozen=True)
class Site:
    settings: _Settings = field(default_factory=_Settings)
    path: Path | None = None

    @property
    def vocabulary_files(self) -> tuple[Path, ...]:
        names = self.settings.vocabulary
        return tuple(map(self._beside, [names] if isinstance(names, str) else names))

    @property
    def symptom_model(self) -> Path | None:
        return self._beside(self.settings.symptom_model) if self.settings.symptom_model else None

    def _beside(self, name: str) -> Path:
        return (self.path.parent if self.path else Path()) / name

    def service(self, service: Service) -> ServiceTerms:
        return self.settings.services.get(service, STANDARD_SERVICES[service])

    def terms(self, network: Network) -> Terms:
        """The site's terms for one network. A change to one test of a panel holds for all."""
        tests: dict[str, _Test] = {}
        for name, test in self._tests(network):
            try:
                panel = Names(network.panels).find(name)
                members = network.panels[panel] if panel else network.ordered_with(name)
            except UnknownNameError as error:
                raise FileError(f"{self.path}, tests.{network.name}: {error}") from None
            if tests.get(members[0], test) != test:
                raise FileError(f"{self.path} sets the order that holds {name} twice.")
            tests |= dict.fromkeys(members, test)
        # A site's rule replaces the standard ones that have its label, and leaves the others.
        own = self.settings.red_flags
        gone = {fold(label) for label in (*self.settings.drop_red_flags, *(r.label for r in own))}
        rules = (*(rule for rule in standard_rules() if fold(rule.label) not in gone), *own)
        self._check_rules(network, rules)
        return Terms(
            {node: test.cost for node, test in tests.items() if test.cost is not None},
            {node: test.turnaround for node, test in tests.items() if test.turnaround is not None},
            tuple(node for node, test in tests.items() if not test.available),
            rules,
        )

    def _tests(self, network: Network) -> list[tuple[str, _Test]]:
        named = (tests for key, tests in self.settings.tests.items() if _names(key, network.name))
        return [pair for tests in named for pair in tests.items()]

    def _check_rules(self, network: Network, rules: tuple[Rule, ...]) -> None:
        """A slip in a site's rule must not switch a red flag off."""
        own, dropped = self.settings.red_flags, set(map(fold, self.settings.drop_red_flags))
        for node in network.nodes.values() if own else ():
            for rule in own:
                numeric = node.measure and (rule.below, rule.above) != (None, None)
                if numeric and rule.covers(node) and rule.limits(node) is None:
                    raise FileError(
                        f"{self.path}: the unit of the red flag {quote(rule.label)} does not suit "
                        f"{node.label}."
                    )
            kept = dropped | {fold(rule.label) for rule in rules if rule.can_raise(node)}
            for rule in standard_rules():
                if rule.can_raise(node) and fold(rule.label) not in kept:
                    raise FileError(
                        f"{self.path}: the red flag {quote(rule.label)} no longer applies to "
                        f"{node.label}. Check its loinc, names, states and limits."
                    )


def _names(key: str, network: str) -> bool:
    """Whether a key of `tests` is this network: a bundled name, or a file's name."""
    return fold(key) in (fold(network + ending) for ending in ("", *READERS))


def load_site(path: Path | None = None) -> Site:
    """The site's file. Only the one in the user's own folder may be absent."""
    if path is None:
        path = site_path()
        if not (os.environ.get("HDSB_SITE") or path.exists()):
            return Site()
    try:
        settings = msgspec.convert(tomllib.loads(read_text(path, MEGABYTE)), _Settings)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise FileError(f"Cannot use {path}: {error}.") from None
    standard = {fold(rule.label) for rule in standard_rules()}
    for label in settings.drop_red_flags:
        if fold(label) not in standard:
            raise FileError(f"Cannot use {path}: there is no standard red flag “{label}” to drop.")
    bundled = Names(bundled_names())
    for key in settings.tests:
        if not (bundled.find(key) or key.lower().endswith(tuple(READERS))):
            raise FileError(
                f"Cannot use {path}: {quote(key)} is neither a bundled network nor the name of a "
                f"network's file.{bundled.suggestion(key)}"
            )
    return Site(settings, path)
