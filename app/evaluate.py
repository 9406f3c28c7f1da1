"""The `evaluate` command."""

import logging
from pathlib import Path

import numpy as np

from ..experiments.cla import read_cla
from ..experiments.measures import Measures, measure
from ..experiments.rankings import read_distances, read_ranked_lists
from ..runtime.errors import InputError, UsageError
from ..runtime.output import PathLike

DECISIVE = 3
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
    rankings = read_distances(run, *ids) if distances else {"listing": read_ranked_lists(run, *ids)}
    classes = np.array([numbers[name] for name in of_target.values()], np.int32)
    measures = {
        name: measure((classes[ranked] == wanted[:, None])[wanted >= 0])
        for name, ranked in rankings.items()
    }
    chance = float(np.bincount(classes)[wanted[wanted >= 0]].mean() / len(classes))
    if order not in (None, *measures):
        raise UsageError(f"--order must be {' or '.join(measures)} for {run}.")
    return measures[order or evident_order(measures, chance, run)]


def evident_order(measures: dict[str, Measures], chance: float, run: Path) -> str:
    """A matrix does not say its order, but read in the wrong one it is a random ranking."""
    best, *others = sorted(measures, key=lambda name: -measures[name].AP)
    if not others or measures[best] == measures[others[0]]:
        return best
    gain, rival = (measures[name].AP - chance for name in (best, others[0]))
    if gain < DECISIVE * max(rival, 0.02):
        raise UsageError(
            f"The rows and columns of {run} could follow the .cla files' listing or the ids. "
            "Say which: --order listing, or --order id (as in SHREC'21)."
        )
    log.warning("Taking %s to be in %s order: in the other it is near chance.", run.name, best)
    return best
