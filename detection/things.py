"""Cutting a scene into things, whether the file has a node per object, per material or just one.

Shells that touch are joined in rounds, from the surest rule to the least. Lengths are shares of
a `storey`: a room's height indoors, and the height of the taller things outdoors.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..scenes.geometry import (
    group_boxes,
    linked,
    overlaps,
    renumbered,
    sizes,
    weighted_quantile,
)
from ..scenes.scene import Scene
from .contacts import touching

TOUCH = 0.012  # 3 cm in a room
ROUNDS = 40


@dataclass(frozen=True)
class Things:
    of_face: np.ndarray  # (faces + 1,): -1 for walls and ground, and last, for the sky
    boxes: np.ndarray  # (things, 2, 3)
    storey: float


@dataclass(frozen=True)
class Pairs:
    """Touching groups of shells. Each field has a row per pair; `small` has the lesser volume."""

    small: np.ndarray  # boxes, in storeys
    large: np.ndarray
    same_node: np.ndarray
    finished: np.ndarray  # (pairs, 2): the file itself makes that group one object

    @property
    def inside(self) -> np.ndarray:
        """The share of the small box that lies in the large one."""
        shared = (overlaps(self.small, self.large) + 2 * TOUCH).clip(0)
        return (shared / (sizes(self.small) + 2 * TOUCH)).prod(axis=1)

    @property
    def growth(self) -> np.ndarray:
        """The volume of the joined box over that of the two."""
        both = sizes(self.small) + sizes(self.large) - overlaps(self.small, self.large)
        return volume(both) / (volume(sizes(self.small)) + volume(sizes(self.large)))


Rule = Callable[[Pairs], np.ndarray]  # the merit of joining each pair; 0 forbids it


def volume(size: np.ndarray) -> np.ndarray:
    return (size + 2 * TOUCH).prod(axis=-1)


def find_things(scene: Scene, room_height: float | None) -> Things:
    """`room_height` is None outdoors."""
    fixed = structure(scene, room_height)
    boxes = scene.shell_boxes
    fixed |= (overlaps(boxes, scene.box) < -0.01).any(axis=1)
    if fixed.all():
        return Things(np.full(len(scene.faces) + 1, -1), boxes[:0], room_height or 1.0)
    heights = sizes(boxes[~fixed])[:, 1]
    storey = max(room_height or weighted_quantile(heights, heights + 1e-9, 0.7), 0.01)
    boxes = boxes / storey
    contacts = touching(scene, np.flatnonzero(~fixed[scene.face_shell]), TOUCH * storey)
    node = shell_nodes(scene)
    group = whole_nodes(scene, boxes, node, contacts)
    finished = finished_objects(scene, group, node)
    # Merging meshes keeps their order, so a thing's shells tend to follow one another.
    loose = np.flatnonzero(~fixed)
    sequence = np.stack([loose[:-1], loose[1:]], axis=1)[node[loose[:-1]] == node[loose[1:]]]

    def settled(group: np.ndarray, pairs: np.ndarray, *rules: Rule) -> np.ndarray:
        for rule in rules:
            for _ in range(ROUNDS):
                group, before = join(group, boxes, pairs, node, finished, rule), group
                if group.max() == before.max():
                    break
        return group

    group = settled(group, sequence, next_within, next_part, next_within)
    size = np.sort(sizes(group_boxes(boxes[:, 0], boxes[:, 1], group)))
    finished |= ((np.bincount(group) >= 3) & (size[:, 1] > 0.1))[group]
    group = settled(group, contacts, part_within, part_attached, part_within)
    fixed = np.bincount(group, fixed)[group] > 0
    thing = np.full(len(group), -1)
    thing[~fixed] = renumbered(group[~fixed])
    kept = scene.shell_boxes[~fixed]
    found = group_boxes(kept[:, 0], kept[:, 1], thing[~fixed]) if len(kept) else kept
    return Things(np.append(thing[scene.face_shell], -1), found, storey)


def structure(scene: Scene, room_height: float | None) -> np.ndarray:
    """Which shells are walls, floors, ceilings or terrain."""
    size, whole = sizes(scene.shell_boxes), sizes(scene.box)
    plan = np.sort(size[:, ::2])
    spread = (size[:, ::2] > 0.7 * whole[::2]).all(axis=1)
    if room_height is None:
        upward = np.bincount(scene.face_shell, scene.areas * scene.normals[:, 1])
        return spread & (abs(upward) > 0.5 * plan.prod(axis=1)) | spread & (size[:, 1] < 0.02)
    height = size[:, 1] / room_height
    plan = plan / room_height
    slab = (height < 0.15) & (plan[:, 0] > 1.2)
    fixed = spread | (height > 0.93) | slab | (plan[:, 1] > 2) & (plan[:, 0] < 0.1)
    fixed |= (height < 0.07) & (plan[:, 0] < 0.02) & (plan[:, 1] > 0.4)  # skirting boards
    # The plain pieces of a wall above and below its openings share corners with the rest.
    corners = scene.points[scene.faces]
    plain = np.bincount(scene.face_shell) <= 12
    for _ in range(2):
        held = (
            np.bincount(corners[fixed[scene.face_shell]].ravel(), minlength=len(scene.points)) > 0
        )
        fixed |= plain & (np.bincount(scene.face_shell, held[corners].sum(axis=1) >= 2) > 0)
    # A wall's node also holds its edges and the sides of its openings.
    node = shell_nodes(scene)
    area = np.bincount(scene.face_shell, scene.areas)
    mostly = np.bincount(node, area * fixed) > 0.75 * np.bincount(node, area)
    return fixed | (mostly & (np.bincount(node) <= 40))[node] & (node.max() > 0)


def shell_nodes(scene: Scene) -> np.ndarray:
    numbers = {chain: number for number, chain in enumerate(dict.fromkeys(scene.nodes))}
    node = np.zeros(len(scene.shell_boxes), int)
    node[scene.face_shell] = np.array([numbers[chain] for chain in scene.nodes])[scene.face_mesh]
    return renumbered(node)


def whole_nodes(
    scene: Scene, boxes: np.ndarray, node: np.ndarray, contacts: np.ndarray
) -> np.ndarray:
    """Join the shells of each node that is no larger than furniture and hangs together."""
    node_size = sizes(group_boxes(boxes[:, 0], boxes[:, 1], node))
    compact = (node_size.max(axis=1) < 1.15) & (len(node_size) > 1)
    own = contacts[(node[contacts[:, 0]] == node[contacts[:, 1]]) & compact[node[contacts[:, 0]]]]
    group = linked(len(boxes), *own.T)
    size = sizes(group_boxes(boxes[:, 0], boxes[:, 1], group))[group]
    spanning = ((size + 0.1) / (node_size[node] + 0.1)).prod(axis=1) > 0.5
    single = compact & (np.bincount(node, spanning) > 0)
    return renumbered(np.where(single[node], -1 - node, group))


def finished_objects(scene: Scene, group: np.ndarray, node: np.ndarray) -> np.ndarray:
    """Shells whose node is one group of several parts: a leg or a cushion would be just one."""
    groups = np.bincount(np.unique(np.stack([node, group]), axis=1)[0])
    return ((groups == 1) & (np.bincount(node) >= 3))[node]


def join(
    group: np.ndarray,
    boxes: np.ndarray,
    contacts: np.ndarray,
    node: np.ndarray,
    finished: np.ndarray,
    rule: Rule,
) -> np.ndarray:
    """Each group joins at most one larger neighbour, so that no part bridges two things."""
    contacts = contacts[group[contacts[:, 0]] != group[contacts[:, 1]]]
    joined = group_boxes(boxes[:, 0], boxes[:, 1], group)
    ends = group[contacts]
    volumes = volume(sizes(joined))
    rank = np.argsort(np.argsort(volumes, kind="stable"))
    ends = np.where((rank[ends[:, 0]] < rank[ends[:, 1]])[:, None], ends, ends[:, ::-1])
    done = np.bincount(group, finished) > 0
    same = node[contacts[:, 0]] == node[contacts[:, 1]]
    merit = rule(Pairs(joined[ends[:, 0]], joined[ends[:, 1]], same, done[ends]))
    order = np.argsort(-merit, kind="stable")[: np.count_nonzero(merit > 0)]
    best = order[np.unique(ends[order, 0], return_index=True)[1]]
    return linked(len(joined), *ends[best].T)[group]


def rests_on(pairs: Pairs) -> np.ndarray:
    """The small one stands on the large one's top, and is much narrower both ways."""
    small, large = sizes(pairs.small), sizes(pairs.large)
    level = abs(pairs.small[:, 0, 1] - pairs.large[:, 1, 1]) < 1.5 * TOUCH
    narrow = (small[:, ::2] < 0.75 * large[:, ::2]).all(axis=1)
    return level & (narrow | (small[:, ::2].max(axis=1) < 0.7 * large[:, ::2].max(axis=1)))


def next_within(pairs: Pairs) -> np.ndarray:
    thin = sizes(pairs.small).min(axis=1) < TOUCH / 2  # may be the side of the next chest
    edge = thin & bulky(pairs.large) & (np.sort(sizes(pairs.small))[:, 1] > 0.15)
    apart = edge | abreast(pairs) | rests_on(pairs)
    return np.where((pairs.inside > 0.6) & ~apart, pairs.inside + 1 / pairs.growth, 0)


def next_part(pairs: Pairs) -> np.ndarray:
    near = (overlaps(pairs.small, pairs.large) > -1.5 * TOUCH).all(axis=1)
    return np.where(near & ~abreast(pairs) & ~carried(pairs), 1 / pairs.growth, 0)


def abreast(pairs: Pairs) -> np.ndarray:
    """Two chests side by side, or a chair pushed under a table."""
    same_floor = abs(pairs.small[:, 0, 1] - pairs.large[:, 0, 1]) < TOUCH
    beside = (pairs.inside < 0.3) | same_floor & (pairs.inside < 0.9)
    return bulky(pairs.small) & bulky(pairs.large) & beside & ~stacked(pairs)


def carried(pairs: Pairs) -> np.ndarray:
    """Either rests on the other, whose top is wider than the foot of a lamp."""
    plans = [sizes(boxes)[:, ::2].prod(axis=1) for boxes in (pairs.small, pairs.large)]
    swapped = replace(pairs, small=pairs.large, large=pairs.small)
    return (rests_on(pairs) | rests_on(swapped)) & (np.maximum(*plans) > 0.02)


def stacked(pairs: Pairs) -> np.ndarray:
    shared = overlaps(pairs.small, pairs.large)[:, ::2].clip(0).prod(axis=1)
    plans = [sizes(boxes)[:, ::2].prod(axis=1) for boxes in (pairs.small, pairs.large)]
    return shared > 0.5 * np.maximum(*plans)


def part_within(pairs: Pairs) -> np.ndarray:
    """A drawer in its chest. Two finished objects are one only if their boxes nearly coincide."""
    alike = volume(sizes(pairs.small)) > 0.5 * volume(sizes(pairs.large))
    separate = pairs.finished[:, 0] & ~(alike & (pairs.inside > 0.8))
    separate |= pairs.finished[:, 1] & rests_on(pairs)
    separate |= bulky(pairs.small) & (pairs.inside < 0.85) & ~alike
    return np.where((pairs.inside > 0.55) & ~separate, pairs.inside + 1 / pairs.growth, 0)


def bulky(boxes: np.ndarray) -> np.ndarray:
    return sizes(boxes).min(axis=1) > 0.11


def part_attached(pairs: Pairs) -> np.ndarray:
    """A leg under its table, a shade on its stand; not a lamp on a desk, nor two chests abreast."""
    rug = np.zeros(len(pairs.small), bool)
    for size in (sizes(pairs.small), sizes(pairs.large)):
        rug |= (size[:, 1] < TOUCH) & (size[:, 0] * size[:, 2] > 0.1)
    apart = pairs.finished.any(axis=1) & ~(stacked(pairs) & ~pairs.finished.all(axis=1))
    apart |= bulky(pairs.small) & bulky(pairs.large) & ~stacked(pairs)
    apart |= (bulky(pairs.large) | bulky(pairs.small)) & (pairs.growth > 2.2)
    apart |= rug & (pairs.small[:, 0, 1] >= pairs.large[:, 0, 1] - TOUCH)
    return np.where(carried(pairs) | apart, 0, (1 + pairs.same_node) / pairs.growth)
