"""How objects stand to each other, from their boxes. Y is up, and lengths are in storeys."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..detection.objects import Found
from ..ontology.vocabulary import Vocabulary
from ..scenes.geometry import lengths, overlaps, sizes

PREDICATES = ("on", "above", "under", "next to", "inside", "facing")
CONTACT, BESIDE, OVERHEAD, IN_SIGHT = 0.025, 0.12, 0.7, 1.8  # 6 cm, 30 cm, 1.8 m, 4.7 m in a room
NEIGHBOURS = 4
# What lies within the box of one of these is on it, or under it, but not inside it.
BEARERS = frozenset({"bed", "bench", "chair", "shelf", "sofa", "staircase", "table", "sink"})
SEATS = frozenset({"chair", "sofa", "bench", "bed", "toilet"})  # a backrest shows their front
AHEAD = np.cos(np.radians(35))


def link_key(subject: Any, predicate: Any, target: Any, kinds: int) -> Any:
    """One number for a relation between two of so many kinds of object. Arrays broadcast."""
    return (subject * len(PREDICATES) + predicate) * kinds + target


def link_parts(keys: np.ndarray, kinds: int) -> tuple[np.ndarray, ...]:
    return np.unravel_index(keys, (kinds, len(PREDICATES), kinds))


def relations_of(objects: Sequence[Found], storey: float, vocabulary: Vocabulary) -> np.ndarray:
    """(relations, 3): subject, predicate and object, as numbers."""
    if len(objects) < 2:
        return np.empty((0, 3), int)
    boxes = np.array([found.box for found in objects]) / storey
    families = [vocabulary.family_of(found.label) for found in objects]
    size, shared = sizes(boxes), overlaps(boxes[:, None], boxes)
    bottom, top = boxes[:, 0, 1], boxes[:, 1, 1]
    within = ((shared + CONTACT) / (size[:, None] + CONTACT)).clip(0)  # [a, b]: a's share in b
    plan = within[..., ::2].prod(axis=2)
    other = ~np.eye(len(boxes), dtype=bool)
    bearer = np.isin(families, list(BEARERS))
    land = np.array([vocabulary.is_land(found.label) for found in objects])

    gap = bottom[:, None] - top  # from b's top up to a's bottom
    raised = bottom[:, None] - bottom > np.minimum(2 * CONTACT, size[:, 1] / 2)
    smaller = size[:, None, ::2].prod(axis=2) < size[:, ::2].prod(axis=1)
    sunk = (plan > 0.7) & (gap < 0) & smaller
    enclosed = sunk & (within[..., 1] > 0.95) & ~bearer & ~land
    rests = (abs(gap) < CONTACT) & (plan > 0.4) & (bottom[:, None] > bottom) | sunk & land
    rests = other & ~land[:, None] & (rests | sunk & raised & ~enclosed)
    on = rests & best_of(np.where(rests, -abs(gap) - 9 * land + plan, -np.inf), 1)
    inside = other & enclosed & ~on.any(axis=1, keepdims=True)

    over = (np.maximum(plan, plan.T) > 0.4) & (gap >= CONTACT) & (gap < OVERHEAD) & ~land
    tucked = (plan > 0.5) & ~raised & (top[:, None] < top - CONTACT) & np.equal(families, "table")
    apart = lengths((-shared[..., ::2]).clip(0))
    stacked = on | inside | tucked | over
    beside = other & (apart < BESIDE) & (shared[..., 1] > 0) & ~(stacked | stacked.T)
    beside &= ~land & ~land[:, None] | (np.maximum(plan, plan.T) < 0.4)
    beside &= best_of(np.where(beside, -apart, -np.inf), NEIGHBOURS)
    seat = np.isin(families, list(SEATS))
    holds = [on, over, over.T | tucked, beside | beside.T, inside, facing(objects, boxes, seat)]
    return np.argwhere(np.stack(holds, axis=1))


def best_of(merit: np.ndarray, count: int) -> np.ndarray:
    """Marks the `count` largest in each row."""
    return np.argsort(np.argsort(-merit, axis=1, kind="stable"), axis=1) < count


def facing(objects: Sequence[Found], boxes: np.ndarray, seat: np.ndarray) -> np.ndarray:
    """A seat faces the three nearest sizeable objects ahead of it."""
    fronts = np.array([np.zeros(3) if found.front is None else found.front for found in objects])
    centres = boxes.mean(axis=1)
    towards = (centres - centres[:, None]) * [1, 0, 1]
    distance = lengths(towards)
    ahead = np.einsum("ax,abx->ab", fronts, towards) > AHEAD * distance
    level = abs(centres[:, 1] - centres[:, None, 1]) < 0.5
    ahead &= seat[:, None] & level & (distance < IN_SIGHT) & (sizes(boxes).max(axis=1) > 0.2)
    ahead &= sizes(boxes)[:, 1] > CONTACT  # not a rug
    ahead &= (abs(towards) > sizes(boxes)[:, None] / 2).any(axis=2)  # not its own cushions
    return ahead & best_of(np.where(ahead, -distance, -np.inf), 3)
