"""Where a result matches: which of its objects, and the view that shows them best."""

import numpy as np

from .ranking import Ranking


def matched(ranking: Ranking, scene: int) -> tuple[int, list[int]]:
    """The view most like the query, among those with most kinds of the objects that it asks for.

    If it asks for none, the objects are those of the kinds that were seen in it.
    """
    query, gallery, vocabulary = ranking.query, ranking.gallery, ranking.gallery.vocabulary
    first, end = np.searchsorted(gallery.object_scene, [scene, scene + 1])
    kinds, views = gallery.object_kind[first:end], gallery.objects["views"][first:end].tolist()
    requests = (terms.request.rows for terms in ranking.terms if terms.request)
    asked = [(rows[(rows >= first) & (rows < end)] - first).tolist() for rows in requests]
    numbers = sorted({number for some in asked for number in some})
    if not numbers and query.objects:
        seen = [vocabulary.object_numbers.get(vocabulary.family_of(o.label)) for o in query.objects]
        numbers = [
            n for n, kind in enumerate(kinds) if kind >= 0 and vocabulary.families[kind] in seen
        ]
    looks = query.looks if query.sentence is None else np.vstack([query.looks, query.sentence])
    own = gallery.embeddings[slice(*np.searchsorted(gallery.view_scene, [scene, scene + 1]))]
    merit = (own @ looks.T).max(axis=1, initial=0)
    for bit in range(len(merit)):
        merit[bit] += sum(len({kinds[n] for n in some if views[n] >> bit & 1}) for some in asked)
    return int(merit.argmax()), numbers
