"""Cases in SQLite. Every event is on the disk before the action that made it returns."""

import hashlib
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec

from ..errors import CaseError, HdsbError, StoreError
from ..network import Network, Service
from ..network.names import fold
from . import events as ev
from .case import Case, wall_clock
from .log import Log
from .packing import pack_network, unpack_network
from .policies import keep_copy
from .state import who

VERSION = 1
APPLICATION_ID = int.from_bytes(b"HDSB")
_BUSY_SECONDS = 3
_KEPT_NETWORKS = 4

_NEEDY = "NOT closed AND (alert != '' OR overdue OR unstable)"
_SCHEMA = (
    "CREATE TABLE networks (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",
    # All but `header` and `network` repeat what the events say, so that a list needs no folding.
    """CREATE TABLE cases (
        id TEXT PRIMARY KEY, header BLOB NOT NULL, network TEXT NOT NULL REFERENCES networks,
        kind TEXT NOT NULL, title TEXT NOT NULL, name TEXT, record TEXT, searchable TEXT,
        closed INTEGER, pending INTEGER, overdue INTEGER, unstable INTEGER, changed REAL,
        length INTEGER, judged INTEGER, alert TEXT NOT NULL DEFAULT '',
        alert_length INTEGER NOT NULL DEFAULT 0
    )""",
    f"CREATE INDEX needy ON cases (id) WHERE {_NEEDY}",
    """CREATE TABLE entries (
        case_id TEXT NOT NULL REFERENCES cases ON DELETE CASCADE, number INTEGER NOT NULL,
        content BLOB NOT NULL, PRIMARY KEY (case_id, number)
    ) WITHOUT ROWID""",
    "CREATE TABLE services_out (service TEXT PRIMARY KEY)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
_decode_entry = msgspec.json.Decoder(ev.Entry).decode


@dataclass(frozen=True)
class Listed:
    """A line of the case list. `changed` is a POSIX time."""

    id: str
    kind: str
    name: str
    record: str
    title: str
    closed: bool
    pending: int
    overdue: int
    unstable: bool
    alert: str
    changed: float

    @property
    def who(self) -> str:
        return who(self.name, self.record)

    @property
    def needs(self) -> list[str]:
        """Why it needs attention, if it does."""
        needs = {"alert": self.alert, "unstable": self.unstable, "overdue": self.overdue}
        return [word for word, holds in needs.items() if holds and not self.closed]


class Store:
    """One thread's connection to the cases. Any number of programs may have one at once."""

    def __init__(self, path: Path, clock: Callable[[], datetime] = wall_clock) -> None:
        self.path = path
        self._clock = clock
        #: By digest. Cases on one network share it, and so its compiled engine.
        self._networks = WeakValueDictionary[str, Network]()
        self._recent = deque[Network](maxlen=_KEPT_NETWORKS)
        with self._errors("The cases could not be opened"):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self._db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        self._db.close()

    def add(self, case: Case) -> Case:
        """Keep a case, and from now on each of its events."""
        content = pack_network(case.network)
        digest = hashlib.sha256(content).hexdigest()
        log = case.log
        keep_copy(log.state.policy)
        with self._writing("The case was not saved"):
            if self.holds(case.id):
                raise CaseError("This case is already in the list.")
            self._db.execute("INSERT OR IGNORE INTO networks VALUES (?, ?)", (digest, content))
            self._db.execute(
                "INSERT INTO cases (id, header, network, kind, title) VALUES (?, ?, ?, ?, ?)",
                (
                    case.id,
                    msgspec.json.encode(log.header),
                    digest,
                    log.header.kind,
                    log.network.title,
                ),
            )
            self._append(log, log.entries)
        self._networks.setdefault(digest, case.network)
        case.journal = self
        return case

    def open(self, case_id: str) -> Case:
        """A stored case, on exactly the network that it was made with."""
        with self._errors("The case could not be opened"):
            header, digest = self._header_and_digest(case_id)
            log = Log.start(self._network(digest), msgspec.json.decode(header, type=ev.Header))
            case = Case.resume(self.catch_up(log), self._clock)
        case.journal = self
        return case

    def preparation(self, case_id: str) -> Callable[[], Network] | None:
        """The slow part of `open`, if any. Call it on any thread, and keep what it returns."""
        with self._errors("The case could not be opened"):
            digest = self._header_and_digest(case_id)[1]
            return None if digest in self._networks else self._unpacker(digest)

    def holds(self, case_id: str) -> bool:
        with self._errors("The cases could not be read"):
            row = self._db.execute("SELECT 1 FROM cases WHERE id = ?", (case_id,))
            return row.fetchone() is not None

    def catch_up(self, log: Log) -> Log:
        """The log with whatever another program has added to the case."""
        with self._errors("The case could not be read"):
            rows = self._db.execute(
                "SELECT content FROM entries WHERE case_id = ? AND number > ? ORDER BY number",
                (log.header.id, len(log.entries)),
            )
            return log.extended([_decode_entry(content) for (content,) in rows])

    def commit(self, log: Log, change: Callable[[Log], Log]) -> Log:
        with self._writing("The entry was not saved"):
            self._header_and_digest(log.header.id)
            current = self.catch_up(log)
            changed = change(current)
            if changed is not current:
                self._append(changed, changed.entries[len(current.entries) :])
        return changed

    def delete(self, case_id: str) -> None:
        """Remove a case for good. Its bytes are overwritten."""
        with self._writing("The case was not deleted"):
            self._db.execute("DELETE FROM cases WHERE id = ?", (case_id,))
            self._db.execute("DELETE FROM networks WHERE digest NOT IN (SELECT network FROM cases)")
        with self._errors("The case was deleted, but its bytes were not overwritten"):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def search(self, text: str = "", *, limit: int = -1) -> list[Listed]:
        """Cases whose name, record number, network or diagnosis holds every word of `text`.

        Open cases come first, those that need attention ahead, then the newest.
        """
        words = fold(text).split()[:20]
        with self._errors("The cases could not be read"):
            rows = self._db.execute(
                "SELECT id, kind, name, record, title, closed, pending, overdue, unstable, alert, "
                f"changed FROM cases WHERE 1 {'AND instr(searchable, ?) ' * len(words)}"
                f"ORDER BY closed, NOT ({_NEEDY}), changed DESC LIMIT ?",
                (*words, limit),
            )
            return [Listed(*row) for row in rows]

    def count_needy(self, but: str) -> int:
        """How many cases, other than the one with this id, need attention."""
        with self._errors("The cases could not be read"):
            query = f"SELECT count(*) FROM cases WHERE {_NEEDY} AND id != ?"
            return int(self._db.execute(query, (but,)).fetchone()[0])

    def needing_watch(self) -> list[str]:
        """Open cases with a pending order, an alert, or events not yet checked for one."""
        with self._errors("The cases could not be read"):
            rows = self._db.execute(
                "SELECT id FROM cases WHERE NOT closed AND "
                "(pending OR alert != '' OR (judged AND alert_length != length)) ORDER BY changed"
            )
            return [case_id for (case_id,) in rows]

    def set_alert(self, log: Log, alert: str) -> None:
        """Keep for the case list what the assessment of `log` warned of."""
        with self._writing("The alert was not saved"):
            self._db.execute(
                "UPDATE cases SET alert = ?, alert_length = length WHERE id = ? AND length = ?",
                (alert, log.header.id, len(log.entries)),
            )

    def services_out(self) -> frozenset[Service]:
        """The services that are out of service for patient cases."""
        with self._errors("The services could not be read"):
            return frozenset(
                Service(name) for (name,) in self._db.execute("SELECT * FROM services_out")
            )

    def set_out(self, service: Service, out: bool) -> None:
        with self._writing("The change was not saved"):
            self._db.execute("DELETE FROM services_out WHERE service = ?", (service,))
            if out:
                self._db.execute("INSERT INTO services_out VALUES (?)", (service,))

    def outside_changes(self) -> int:
        """A number that differs from the last one whenever another program has written."""
        with self._errors("The cases could not be read"):
            return self._pragma("data_version")

    def _prepare(self) -> None:
        self._check_format()
        for setting in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "fullfsync = ON",
            "secure_delete = ON",
            "foreign_keys = ON",
        ):
            self._db.execute(f"PRAGMA {setting}")
        if self._pragma("user_version") == 0:
            with self._writing("The cases could not be opened"):
                # Another program may have got there first.
                for statement in _SCHEMA if self._pragma("user_version") == 0 else ():
                    self._db.execute(statement)

    def _check_format(self) -> None:
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != APPLICATION_ID and (application or version or tables):
            raise StoreError(f"{self.path} is not an HDSB case store. It was left as it is.")
        if version > VERSION:
            raise StoreError(
                f"{self.path} was written by a newer HDSB (format {version}; this one reads "
                f"{VERSION}). It was left as it is. Use the newer HDSB to open it."
            )

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def _append(self, log: Log, entries: Sequence[ev.Entry]) -> None:
        case_id, state = log.header.id, log.state
        self._db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?)",
            [(case_id, entry.number, msgspec.json.encode(entry)) for entry in entries],
        )
        diagnoses = (log.network.diagnoses[key].label for key in state.confirmed)
        self._db.execute(
            "UPDATE cases SET name = ?, record = ?, searchable = ?, closed = ?, pending = ?, "
            "overdue = ?, unstable = ?, changed = ?, length = ?, judged = ? WHERE id = ?",
            (
                state.name,
                state.record,
                fold(
                    " ".join(
                        (state.name, state.record, log.header.kind, log.network.title, *diagnoses)
                    )
                ),
                state.closed,
                len(state.pending),
                sum(order.overdue for order in state.pending),
                bool(state.evidence.flags) and state.supported,
                self._clock().timestamp(),
                len(log.entries),
                bool(state.confirmed or state.closed_risks),
                case_id,
            ),
        )

    def _network(self, digest: str) -> Network:
        network = self._networks.get(digest) or self._unpacker(digest)()
        if network not in self._recent:
            self._recent.append(network)
        return network

    def _unpacker(self, digest: str) -> Callable[[], Network]:
        row = self._db.execute("SELECT content FROM networks WHERE digest = ?", (digest,))
        return partial(self._unpack, digest, row.fetchone()[0])

    def _unpack(self, digest: str, content: bytes) -> Network:
        with self._errors("The case could not be opened"):
            return self._networks.setdefault(digest, unpack_network(content))

    def _header_and_digest(self, case_id: str) -> tuple[bytes, str]:
        query = "SELECT header, network FROM cases WHERE id = ?"
        row: tuple[bytes, str] | None = self._db.execute(query, (case_id,)).fetchone()
        if row is None:
            raise CaseError(
                "This case has been deleted, so nothing can be read from or saved to it."
            )
        return row

    @contextmanager
    def _writing(self, failure: str) -> Iterator[None]:
        with self._errors(failure):
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    @contextmanager
    def _errors(self, failure: str) -> Iterator[None]:
        try:
            yield
        except HdsbError:
            raise
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise StoreError(f"{failure}: {reason} ({self.path}).") from None
