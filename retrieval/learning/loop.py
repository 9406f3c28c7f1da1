"""The one training loop: Adam with a cosine decay, seeded, with checkpoints."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch

from ...runtime.digest import digest
from ...runtime.errors import UsageError
from ...runtime.gpu import torch_device
from ...runtime.output import replacing
from ...runtime.progress import announced
from ..method import Training, Weights

CHECKPOINT_SECONDS = 30.0
PRETRAINED_RATE = 1e-5  # for a backbone that is fine-tuned, whatever the new layers get
Network = TypeVar("Network", bound=torch.nn.Module)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    decay: float = 0.0  # an L2 penalty


def fit(
    stage: str,
    build: Callable[[], Network],
    loss: Callable[[Network, np.ndarray], torch.Tensor],
    count: int,
    schedule: Schedule,
    training: Training,
) -> Network:
    """`loss` takes the numbers of a batch of the `count` examples. `stage` names what is trained.

    Every step has a seed of its own, so a run that resumes ends as an unbroken one would.
    """
    seed = int(digest(training.seed, stage), 16) >> 2
    batches = math.ceil(count / schedule.batch)
    steps, first = schedule.epochs * batches, 0
    file = training.checkpoints and training.checkpoints / f"{digest(stage)}.checkpoint"
    device = torch.device(torch_device())
    cards = [device.index or 0] if device.type == "cuda" else []
    with torch.random.fork_rng(cards):
        torch.default_generator.manual_seed(seed)
        network = build().to(device).train()
        optimiser = adam(network, schedule)
        rates = [group["lr"] for group in optimiser.param_groups]
        if file and file.is_file():
            first, weights, moments = torch.load(file, "cpu", weights_only=True)
            network.load_state_dict(weights)
            optimiser.load_state_dict(moments)
        saved = time.monotonic()
        for step in announced(
            range(first, steps), steps - first, f"Training {stage}", training.repeats
        ):
            if step % batches == 0 or step == first:
                shuffled = np.random.default_rng([seed, step // batches]).permutation(count)
                order = np.array_split(shuffled, batches)
            torch.default_generator.manual_seed(seed + 1 + step)
            for card in cards:
                torch.cuda.default_generators[card].manual_seed(seed + 1 + step)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * (1 + math.cos(math.pi * step / steps)) / 2
            optimiser.zero_grad()
            if not (value := loss(network, order[step % batches])).isfinite():
                raise UsageError(f"Training {stage} diverged. Lower its rate with --set.")
            value.backward()
            optimiser.step()
            if file and time.monotonic() - saved >= CHECKPOINT_SECONDS:
                with replacing(file) as draft:
                    torch.save((step + 1, network.state_dict(), optimiser.state_dict()), draft)
                saved = time.monotonic()
    return network.eval()


def adam(network: torch.nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    named = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    groups: list[dict[str, Any]] = [
        {"params": [p for name, p in named if "backbone." not in name]},
        {
            "params": [p for name, p in named if "backbone." in name],
            "lr": PRETRAINED_RATE,
            "weight_decay": 0.0,
        },
    ]
    fused = torch_device().startswith(("cpu", "cuda"))
    return torch.optim.Adam(groups, schedule.rate, weight_decay=schedule.decay, fused=fused)


def weights_of(network: torch.nn.Module, prefix: str) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array.cpu().numpy() for name, array in network.state_dict().items()}


def restored(network: Network, weights: Weights, prefix: str) -> Network:
    state = {name: torch.tensor(weights[f"{prefix}.{name}"]) for name in network.state_dict()}
    network.load_state_dict(state)
    return network.to(torch_device()).eval()
