"""A whole training run, which can be stopped and resumed to the same result."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from .. import checkpoints
from . import ppo
from .agent import Actor, Critic
from .clinic import Clinic, Visits


@dataclass(frozen=True)
class Settings:
    seed: int
    #: A round is `ppo.TURNS` steps of every patient, and an update.
    rounds: int
    #: How many of the rounds imitate the teacher.
    taught: int = 20
    patients: int = 2048
    random_networks: int = 32
    #: How many patients a bundled network's stand-in is made from.
    sample: int = 300_000


class Run:
    def __init__(self, settings: Settings, checkpoint: Path) -> None:
        """Resumes from `checkpoint` if that exists."""
        # A second thread gains little at these sizes, and would change the last digits.
        torch.set_num_threads(1)
        self.settings, self._checkpoint, self.done = settings, checkpoint, 0
        #: Each round's reward.
        self.curve: list[float] = []
        self._rng = np.random.default_rng(settings.seed)
        self._generator = torch.Generator().manual_seed(settings.seed)
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            self.actor, self._critic = Actor(), Critic()
        self._optimiser = torch.optim.Adam([*self.actor.parameters(), *self._critic.parameters()])
        self._clinic = Clinic.mixed(
            settings.patients, settings.random_networks, settings.sample, self._rng
        )
        if checkpoint.exists():
            self._resume()
        else:
            self._save()

    def rounds(self) -> Iterator[float]:
        """Trains the rounds that are left, and yields the reward for each patient who finished."""
        settings, agent = self.settings, (self.actor, self._critic)
        while self.done < settings.rounds:
            taught = self.done < settings.taught
            left = (settings.rounds - self.done) / max(settings.rounds - settings.taught, 1)
            self._optimiser.param_groups[0]["lr"] = 3e-3 if taught else 1e-3 * left
            experience = ppo.gather(self._clinic, *agent, self._generator, taught=taught)
            ppo.improve(experience, *agent, self._optimiser, self._generator, taught=taught)
            self.done += 1
            finished = int((~experience.allowed.any(dim=1)).sum())
            self.curve.append(float(experience.reward.sum()) / max(finished, 1))
            if self.done % checkpoints.EVERY == 0:
                self._save()
            yield self.curve[-1]

    def _save(self) -> None:
        state = {
            "done": self.done,
            "curve": self.curve,
            "rng": json.dumps(self._rng.bit_generator.state),
            "generator": self._generator.get_state(),
            "actor": self.actor.state_dict(),
            "critic": self._critic.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "visits": [
                list(map(torch.from_numpy, vars(room.visits).values()))
                for room in self._clinic.rooms
            ],
        }
        checkpoints.save(self._checkpoint, asdict(self.settings), state)

    def _resume(self) -> None:
        with checkpoints.saved(self._checkpoint, asdict(self.settings)) as state:
            self.done, self.curve = state["done"], state["curve"]
            self._rng.bit_generator.state = json.loads(state["rng"])
            self._generator.set_state(state["generator"])
            self.actor.load_state_dict(state["actor"])
            self._critic.load_state_dict(state["critic"])
            self._optimiser.load_state_dict(state["optimiser"])
            for room, arrays in zip(self._clinic.rooms, state["visits"], strict=True):
                room.visits = Visits(*(array.numpy() for array in arrays))
