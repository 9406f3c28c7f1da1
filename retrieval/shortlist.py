"""The first stage for a large library: the few scenes that may be among the best.

They are then ranked and explained like any small library, so only which scenes are found is
approximate, and never a score.
"""

from collections.abc import Sequence

import numpy as np

from ..indexing.catalogue import Catalogue
from ..indexing.columns import AT_ONCE
from ..indexing.gallery import Gallery
from ..runtime.progress import announced
from .baselines.cosine import Cosine
from .estimate import Estimate
from .method import Method
from .query import Query
from .ranking import distinct, scores_of
from .semantic import SAME_SCENE, Semantic

FIRST, MOST = 1500, 20_000  # scenes that get a close estimate
PER_RESULT = 30  # and more, for a long list
PICTURES = 3  # times as many for a picture, beside whose networks that is little time
MARGIN = 1.2  # times the largest error seen in a rough score
SPARE = 10  # candidates beyond those asked for
SAMPLED = 64  # one rough score in so many is enough to tell where the best begin
CELL_SPREAD = 0.1  # how much nearer to a query than its cell's mean a view can be


def candidates(
    query: Query,
    catalogue: Catalogue,
    method: Semantic | Cosine,
    allowed: np.ndarray,
    top: int,
    exact: bool,
) -> Gallery:
    if not allowed.any():
        return catalogue.locate(0)[0]  # a gallery cannot be empty
    if exact:
        return catalogue.part(*exact_shortlists([query], catalogue, method, allowed, top))
    return catalogue.part(shortlist(query, catalogue, method, allowed, top))


def shortlist(
    query: Query, catalogue: Catalogue, method: Semantic | Cosine, allowed: np.ndarray, top: int
) -> np.ndarray:
    """With all their identical copies."""
    estimate, left = Estimate(query, catalogue, method), catalogue.by_slot(allowed).copy()
    rough, snapshot, extra = estimate.rough, catalogue.snapshot, PER_RESULT * top
    effort = PICTURES if len(query.looks) else 1
    wanted = top + SPARE * effort
    scenes, scores, surprise = np.empty(0, int), np.empty(0), 0.0
    if fresh := catalogue.fresh:
        own = allowed[catalogue.fresh_numbers]
        scenes = catalogue.fresh_numbers[own]
        scores = scores_of(method.terms(query, fresh), fresh)[own]

    def examine(slots: np.ndarray) -> np.ndarray:
        """The leaders so far."""
        nonlocal scenes, scores, surprise
        if len(slots):
            close, left[slots] = estimate.close(slots), False
            surprise = max(surprise, (close - rough[slots]).max())
            scenes = np.append(scenes, catalogue.numbers_of(slots))
            scores = np.append(scores, close)
        return leaders(scenes, scores, catalogue, wanted)

    if np.count_nonzero(left) <= MOST:
        best = examine(np.flatnonzero(left))
        return catalogue.with_copies(scenes[best])
    if len(query.looks):  # the view term is nothing for most scenes, and decisive for a few
        cells = snapshot.cell_views
        cosines = (cells @ query.looks.T).max(axis=1)
        count = MOST if cosines.max() > SAME_SCENE - CELL_SPREAD else FIRST
        nearness = cosines - np.einsum("cx,cx->c", cells, cells) / 2
        examine(best_of(snapshot.best_cell(nearness), left, count + extra))
    pool = best_of(rough, left, count := MOST * effort + extra)
    best = examine(pool[best_of(rough[pool], left[pool], FIRST + extra)])
    for size in (4 * FIRST, len(pool)):
        # Those that would make the list, if their rough scores were as far off as they may be.
        least = scores[best[top - 1]] - MARGIN * surprise if len(best) == wanted else -np.inf
        best = examine(pool[best_of(rough[pool], left[pool] & (rough[pool] >= least), size)])
    while len(best) < wanted and left.any():  # copies of a few scenes took all the places
        best = examine(best_of(rough, left, count := 4 * count))
    return catalogue.with_copies(scenes[best])


def best_of(scores: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    """About `count` of them; at most twice as many, however many tie."""
    if np.count_nonzero(allowed) <= count:
        return np.flatnonzero(allowed)
    sample = np.sort(scores[::SAMPLED][allowed[::SAMPLED]])
    least = sample[-(count // SAMPLED) :].min(initial=np.inf)
    found = np.flatnonzero((scores >= least) & allowed)
    if count // 2 <= len(found) <= 2 * count:
        return found
    found = np.flatnonzero(allowed)
    return np.sort(found[np.argpartition(-scores[found], count)[:count]])


def leaders(scenes: np.ndarray, scores: np.ndarray, catalogue: Catalogue, count: int) -> np.ndarray:
    """Where the best stand in `scenes`, of which no two are copies."""
    few = np.argpartition(-scores, min(4 * count, len(scores) - 1))[: 4 * count]
    for some in few, np.arange(len(scores)):
        some = some[np.argsort(-scores[some])]
        best = some[distinct(np.arange(len(some)), catalogue.copy_keys[scenes[some]])][:count]
        if len(best) == count:
            break
    return best


def exact_shortlists(
    queries: Sequence[Query], catalogue: Catalogue, method: Method, allowed: np.ndarray, top: int
) -> list[np.ndarray]:
    """The same for each query, from one pass over every record."""
    scenes = np.flatnonzero(allowed)
    scores = np.full((len(queries), len(scenes)), -np.inf, np.float32)
    starts = range(0, len(scenes), AT_ONCE)
    for first in announced(starts, len(starts), "Scoring every scene"):
        own = scenes[first : first + AT_ONCE].tolist()
        part: Gallery = catalogue.part(np.array(own))
        place_of = {catalogue.paths[scene]: first + n for n, scene in enumerate(own)}
        still = [n for n, path in enumerate(part.paths) if path in place_of]
        places = [place_of[part.paths[n]] for n in still]
        for row, query in zip(scores, queries, strict=True):
            row[places] = scores_of(method.terms(query, part), part)[still]
    return [
        catalogue.with_copies(scenes[leaders(scenes, row, catalogue, top + SPARE)])
        for row in scores
    ]
