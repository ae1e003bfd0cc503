"""A whole training run of a published system, which can be stopped and resumed to one result."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import torch

from .. import checkpoints
from .cohort import Cohort
from .dqn import Dqn
from .ppo import Ppo
from .settings import Method, Settings
from .simulator import System, play

#: One case in so many is held out for the learning curve, up to `_MOST_HELD`.
_HELD, _MOST_HELD = 10, 1000
_POINTS = 20


class Point(NamedTuple):
    """On the held-out cases, by the system's own classifier and without the safety rules."""

    round: int
    #: In percent.
    accuracy: float
    questions: float

    def __str__(self) -> str:
        return f"held out: {self.accuracy:.1f}% right in {self.questions:.1f} questions"


class Run:
    def __init__(self, cohort: Cohort, settings: Settings, checkpoint: Path) -> None:
        """Resumes from `checkpoint` if that exists."""
        # A second thread gains little at these sizes, and would change the last digits.
        torch.set_num_threads(1)
        self.settings, self._checkpoint, self.done = settings, checkpoint, 0
        self.curve: list[Point] = []
        self._identity = msgspec.to_builtins(settings) | {"cases": _digest(cohort)}
        self._generator = torch.Generator().manual_seed(settings.seed)
        shuffled = torch.randperm(len(cohort), generator=self._generator)
        held = max(min(len(cohort) // _HELD, _MOST_HELD), 1)
        self._held_out = cohort.part(shuffled[:held])
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            kind = Ppo if settings.method is Method.MEDRIA else Dqn
            self._trainer = kind(cohort.part(shuffled[held:]), settings, self._generator)
        if checkpoint.exists():
            self._resume()
        else:
            self._save()

    @property
    def system(self) -> System:
        return self._trainer.system

    def rounds(self) -> Iterator[None]:
        """Trains the rounds that are left, and yields after each."""
        total = self.settings.rounds
        while self.done < total:
            # Decaying weights fall to denormal numbers, which would slow every product.
            torch.set_flush_denormal(True)
            try:
                self._trainer.round(self.done)
                self.done += 1
                if (total - self.done) % max(total // _POINTS, 1) == 0:
                    self.curve.append(self._measure())
            finally:
                torch.set_flush_denormal(False)
            if self.done % checkpoints.EVERY == 0:
                self._save()
            yield

    @torch.no_grad()
    def _measure(self) -> Point:
        cohort = self._held_out
        turns = play(cohort, torch.arange(len(cohort)), self.system.choose)
        right = self.system.classify(turns.answers[turns.ends]).argmax(dim=1) == cohort.disease
        return Point(self.done, 100 * float(right.double().mean()), len(turns.asking) / len(cohort))

    def _save(self) -> None:
        trainer = self._trainer
        state = {
            "done": self.done,
            "curve": list(map(list, self.curve)),
            "generator": self._generator.get_state(),
            "modules": trainer.modules.state_dict(),
            "optimisers": [each.state_dict() for each in trainer.optimisers],
            "replay": trainer.replay,
        }
        checkpoints.save(self._checkpoint, self._identity, state)

    def _resume(self) -> None:
        trainer = self._trainer
        with checkpoints.saved(self._checkpoint, self._identity) as state:
            self.done, trainer.replay = state["done"], state["replay"]
            self.curve = [Point(*point) for point in state["curve"]]
            self._generator.set_state(state["generator"])
            trainer.modules.load_state_dict(state["modules"])
            for optimiser, saved in zip(trainer.optimisers, state["optimisers"], strict=True):
                optimiser.load_state_dict(saved)


def _digest(cohort: Cohort) -> str:
    digest = hashlib.sha256(msgspec.json.encode([cohort.knowledge, cohort.groups]))
    for tensor in (cohort.answers, cohort.opening, cohort.recorded, cohort.disease):
        digest.update(tensor.numpy().tobytes())
    return digest.hexdigest()
