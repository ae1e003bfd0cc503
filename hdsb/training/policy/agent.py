"""The actor, which is exported, and the critic, which only training needs."""

import torch
from torch import Tensor, nn

from ...inquiry.features import CASE_FEATURES, GAINS, STEP_FEATURES
from .clinic import BUNDLED, DETAILS

WIDTH = 64
MOST_ROOMS = 256
_HIDDEN = -1e4


class _Reader(nn.Module):
    """Reads each step with the same weights, and then the case in the light of all its steps."""

    def __init__(self) -> None:
        super().__init__()
        self.step = nn.Linear(len(STEP_FEATURES), WIDTH)
        self.case = nn.Linear(len(CASE_FEATURES), WIDTH, bias=False)
        self.deeper = nn.Linear(WIDTH, WIDTH)
        self.together = nn.Sequential(nn.Linear(2 * WIDTH + len(CASE_FEATURES), WIDTH), nn.SiLU())

    def forward(self, steps: Tensor, case: Tensor, listed: Tensor) -> tuple[Tensor, Tensor]:
        each = torch.relu(self.deeper(torch.relu(self.step(steps) + self.case(case)[:, None])))
        present = each * listed[..., None]
        pooled = torch.cat([present.sum(1) / 8, present.amax(1), case], dim=1)
        return each, self.together(pooled)


class Actor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reader = _Reader()
        self.step = nn.Linear(WIDTH, WIDTH // 2)
        self.context = nn.Linear(WIDTH, WIDTH // 2, bias=False)
        self.score = nn.Linear(WIDTH // 2, 1)
        self.direct = nn.Linear(len(GAINS), 1, bias=False)
        self.go = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 1))

    def forward(self, steps: Tensor, case: Tensor, listed: Tensor) -> tuple[Tensor, Tensor]:
        """Each step's score, and the log-odds of going on rather than stopping."""
        each, whole = self.reader(steps, case, listed)
        mixed = torch.relu(self.step(each) + self.context(whole)[:, None])
        scores = self.score(mixed) + self.direct(steps[..., : len(GAINS)])
        return 4 * scores[..., 0], 4 * self.go(whole)[:, 0]


class Critic(nn.Module):
    """Unlike the actor, it may know the bundled networks by heart."""

    def __init__(self) -> None:
        super().__init__()
        self.reader = _Reader()
        self.details = nn.Linear(DETAILS, 2 * WIDTH * len(BUNDLED))
        self.rooms = nn.Embedding(MOST_ROOMS, 2 * WIDTH)
        nn.init.zeros_(self.rooms.weight)
        self.wider = nn.Linear(WIDTH, 2 * WIDTH)
        self.head = nn.Sequential(
            nn.SiLU(), nn.Linear(2 * WIDTH, 2 * WIDTH), nn.SiLU(), nn.Linear(2 * WIDTH, 2)
        )

    def forward(
        self, steps: Tensor, case: Tensor, listed: Tensor, room: Tensor, details: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The reward still to come, and how far from that it tends to fall."""
        own = (room[:, None] == torch.arange(len(BUNDLED)))[..., None]
        known = (self.details(details).unflatten(1, (len(BUNDLED), -1)) * own).sum(dim=1)
        out = self.head(self.wider(self.reader(steps, case, listed)[1]) + known + self.rooms(room))
        # Early on, most of a diagnosis is at stake; near the end, a thousandth of one.
        return 0.01 * torch.sinh(out[:, 0].clamp(-8, 8)), 0.01 * out[:, 1].clamp(-3, 4).exp()


def log_chances(scores: Tensor, allowed: Tensor) -> Tensor:
    """The log-probability of choosing each allowed step."""
    return torch.log_softmax(torch.where(allowed, scores, _HIDDEN), dim=1)
