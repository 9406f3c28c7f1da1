"""The `evaluate` command."""

import logging
from pathlib import Path

import numpy as np

from ..experiments.cla import read_cla
from ..experiments.measures import Measures, measure
from ..experiments.rankings import read_distances, read_ranked_lists
from ..runtime.errors import InputError, UsageError
from ..runtime.output import PathLike

log = logging.getLogger(__name__)


def evaluate(
    *,
    queries: PathLike,
    targets: PathLike,
    distances: PathLike | None = None,
    ranks: PathLike | None = None,
    order: str | None = None,
) -> Measures:
    """SHREC's measures of a run: a matrix of `distances`, or a folder or zip of `ranks`.

    `order` says whether the matrix follows the `.cla` files' "listing" or their "id" numbers.
    """
    if (distances is None) == (ranks is None):
        raise UsageError("Give either --distances or --ranks.")
    of_query, of_target = (read_cla(Path(path).expanduser()) for path in (queries, targets))
    numbers = {name: number for number, name in enumerate(dict.fromkeys(of_target.values()))}
    wanted = np.array([numbers.get(name, -1) for name in of_query.values()], np.int32)
    if not (wanted >= 0).any():
        raise InputError(f"No class of {queries} has a target in {targets}.")
    if (wanted < 0).any():
        log.warning("%d queries are left out: their classes have no target.", (wanted < 0).sum())
    run, ids = Path(distances or ranks or "").expanduser(), (list(of_query), list(of_target))
    ranked = read_distances(run, *ids, order) if distances else read_ranked_lists(run, *ids)
    classes = np.array([numbers[name] for name in of_target.values()], np.int32)
    return measure((classes[ranked] == wanted[:, None])[wanted >= 0])
