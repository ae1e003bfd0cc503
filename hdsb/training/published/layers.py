"""What the systems' networks and their training share."""

from itertools import pairwise

from torch import Tensor, nn
from torch.optim import Adam, Optimizer

#: A classifier's weights are drawn towards zero with the weight of so many cases.
PRIOR = 3


def perceptron(*widths: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def adam(*modules: nn.Module, cases: int | None = None) -> Adam:
    """Given the number of `cases`, the weights decay, and the more the fewer those are."""
    parameters = [each for module in modules for each in module.parameters()]
    return Adam(parameters, weight_decay=PRIOR / cases if cases else 0, fused=True)


def descend(optimiser: Optimizer, loss: Tensor, rate: float) -> None:
    optimiser.param_groups[0]["lr"] = rate
    optimiser.zero_grad()
    loss.backward()  # type: ignore[no-untyped-call]
    optimiser.step()
