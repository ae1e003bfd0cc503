"""The cases that one program has in hand, each in its ward, and who is at the keyboard."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from ..case import Case
from ..case.case import wall_clock
from ..case.store import Store
from ..errors import CaseError
from ..network import Service
from .clock import SimulationClock
from .script import next_stop
from .site import Site
from .ward import Ward


class Workstation:
    def __init__(
        self, store: Store, site: Site, clock: Callable[[], datetime] = wall_clock
    ) -> None:
        self.store, self.site = store, site
        self.cases: dict[str, Case] = {}
        self.patients = Ward(site)
        self.patients.out = store.services_out()
        self.patients.advised = frozenset()
        self.clocks: dict[str, SimulationClock] = {}
        self._simulations: dict[str, Ward] = {}
        self._clock = clock
        self._user, self._last_active = "", clock()
        self._outside_changes = store.outside_changes()

    @property
    def user(self) -> str:
        """The initials last given, until the site's idle spell has passed with no entry."""
        idle = self._clock() - self._last_active
        return self._user if idle < timedelta(minutes=self.site.settings.idle_minutes) else ""

    def sign(self, initials: str) -> None:
        """Say who is at the keyboard, or that they still are."""
        self._user, self._last_active = initials, self._clock()

    def add(self, case: Case) -> Case:
        """Store a new or imported case, under this site's terms."""
        case.use_terms(self.site.terms(case.network))
        return self._admit(self.store.add(case))

    def open(self, case_id: str) -> Case:
        return self.cases.get(case_id) or self._admit(self.store.open(case_id))

    def put_away(self, case: Case) -> None:
        """Stop following a case. It stays in the store."""
        if self.cases.pop(case.id, None):
            del self.ward_of(case).cases[case.id]
            self._simulations.pop(case.id, None)
            self.clocks.pop(case.id, None)

    def ward_of(self, case: Case) -> Ward:
        return self._simulations.get(case.id, self.patients)

    def time_of(self, ward: Ward) -> datetime:
        """The time that a ward's agents should have worked up to."""
        if ward is self.patients or not ward.cases:
            return self._clock()
        case = next(iter(ward.cases.values()))
        clock, stop = self.clocks[case.id], next_stop(case.log)
        time = clock.now()
        if stop is None or time < stop:
            return time
        clock.stop_at(max(stop, case.now))
        return clock.now()

    def running(self) -> Iterator[Ward]:
        """The wards in which something can happen with no one doing anything."""
        if any(case.state.pending for case in self.patients.cases.values()):
            yield self.patients
        yield from (ward for key, ward in self._simulations.items() if self.clocks[key].speed)

    def next_result_at(self, case: Case) -> datetime | None:
        due = self.ward_of(case).due
        return min(
            (due[k] for o in case.state.pending if (k := (case.id, o.id)) in due), default=None
        )

    def set_out(self, case: Case, service: Service, out: bool) -> None:
        """Take a service out of service or back in: for one simulation, or for all patients."""
        if case.state.play:
            raise CaseError("The scenario decides which services work.")
        ward = self.ward_of(case)
        if ward is self.patients:
            self.store.set_out(service, out)
        ward.out = ward.out | {service} if out else ward.out - {service}

    def catch_up(self) -> list[Case] | None:
        """Take in what other programs wrote. Returns the changed cases, or None if none wrote.

        A case that was deleted is put away, and is among those returned.
        """
        count = self.store.outside_changes()
        if count == self._outside_changes:
            return None
        self._outside_changes = count
        self.patients.out = self.store.services_out()
        changed = []
        for case in list(self.cases.values()):
            before = case.log
            if self.store.holds(case.id):
                case.log = self.store.catch_up(before)
            else:
                self.put_away(case)
            if case.log is not before or case.id not in self.cases:
                changed.append(case)
            if case.log is not before and case.is_simulation:
                self.ward_of(case).out = frozenset(case.state.queues.out)
                self.clocks[case.id].step_to(case.now)
        return changed

    def _admit(self, case: Case) -> Case:
        if case.is_simulation:
            self._simulations[case.id] = Ward(self.site)
            self.clocks[case.id] = SimulationClock(case.now)
        self.ward_of(case).admit(case)
        self.cases[case.id] = case
        return case
