"""A whole training run, which can be stopped and resumed to the same result."""

import io
import json
import pickle
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from ...errors import FileError
from ...files import MEGABYTE, read_bytes, write_bytes
from . import ppo
from .agent import Actor, Critic
from .clinic import Clinic, Visits

_CHECKPOINT_EVERY = 10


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
            if self.done % _CHECKPOINT_EVERY == 0:
                self._save()
            finished = int((~experience.allowed.any(dim=1)).sum())
            yield float(experience.reward.sum()) / max(finished, 1)

    def _save(self) -> None:
        state = {
            "settings": asdict(self.settings),
            "done": self.done,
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
        torch.save(state, content := io.BytesIO())
        write_bytes(self._checkpoint, content.getvalue())

    def _resume(self) -> None:
        content = io.BytesIO(read_bytes(self._checkpoint, 500 * MEGABYTE))
        try:
            state = torch.load(content, weights_only=True)
            if state["settings"] != asdict(self.settings):
                raise FileError(
                    f"{self._checkpoint} is from a run with other settings. Give those again, or "
                    "delete it."
                )
            self.done = state["done"]
            self._rng.bit_generator.state = json.loads(state["rng"])
            self._generator.set_state(state["generator"])
            self.actor.load_state_dict(state["actor"])
            self._critic.load_state_dict(state["critic"])
            self._optimiser.load_state_dict(state["optimiser"])
            for room, arrays in zip(self._clinic.rooms, state["visits"], strict=True):
                room.visits = Visits(*(array.numpy() for array in arrays))
        except RuntimeError, LookupError, ValueError, TypeError, EOFError, pickle.PickleError:
            raise FileError(f"{self._checkpoint} is damaged. Delete it to start again.") from None
