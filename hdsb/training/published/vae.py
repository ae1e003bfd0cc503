"""MedRIA's variational autoencoder, which guesses the findings that are not yet known."""

import torch
from torch import Tensor, nn

from .cohort import Questions
from .layers import perceptron

#: The paper's size for both the latent variable and a finding's embedding.
LATENT = 64


def product_of_experts(heard: Tensor, means: Tensor, precisions: Tensor) -> tuple[Tensor, Tensor]:
    """The mean and precision of a unit Gaussian times the experts that each patient has `heard`.

    `heard` is (patients, experts), and the others are (experts, latent).
    """
    precision = 1 + heard @ precisions
    return heard @ (means * precisions) / precision, precision


class Vae(nn.Module):
    """Each answer to each finding is one expert, so the encoder runs once for a whole batch."""

    def __init__(self, questions: Questions, width: int) -> None:
        super().__init__()
        self._shape = channels, findings = questions.channels, questions.findings
        self.embeddings = nn.Parameter(torch.randn(findings, LATENT))
        self.encoder = perceptron(channels + LATENT, LATENT, LATENT, LATENT, 2 * LATENT)
        self.decoder = perceptron(LATENT, width, width, width, channels * findings)

    def encode(self, one_hot: Tensor) -> tuple[Tensor, Tensor]:
        """From (patients, channels, findings) to the posterior's mean and precision."""
        channels, findings = self._shape
        # Scaled so that the answer counts for as much as the embedding beside it.
        answers = LATENT**0.5 * torch.eye(channels).repeat_interleave(findings, dim=0)
        experts = self.encoder(torch.cat([answers, self.embeddings.repeat(channels, 1)], dim=1))
        means, log_precisions = experts.chunk(2, dim=1)
        return product_of_experts(one_hot.flatten(1), means, log_precisions.clamp(max=8).exp())

    def decode(self, latent: Tensor) -> Tensor:
        """The log-probability of each answer, as (patients, channels, findings)."""
        logits: Tensor = self.decoder(latent)
        return logits.view(-1, *self._shape).log_softmax(dim=1)
