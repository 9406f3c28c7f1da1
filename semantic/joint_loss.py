"""DRF's joint loss: equation 4 of "A comparison of methods for 3D scene shape retrieval".

In its authors' code the semantic term depends on the true class alone, so it has no gradient.
Ours is a cross-entropy between the prediction and what the objects say.
"""

import math

import torch
from torch.nn.functional import cross_entropy


def joint_loss(
    logits: torch.Tensor, labels: torch.Tensor, targets: torch.Tensor, lambda_: float
) -> torch.Tensor:
    """For each row, [λ · CE(label, p) + (1 − λ) · CE(q, p)] / ln K.

    A label of -1 has no first term, and a row of zeros in `targets` no second.
    """
    network = cross_entropy(logits, labels, ignore_index=-1, reduction="none")
    semantic = cross_entropy(logits, targets, reduction="none")
    return (lambda_ * network + (1 - lambda_) * semantic) / math.log(max(logits.shape[1], 2))
