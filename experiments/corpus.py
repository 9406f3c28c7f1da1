"""An experiment's files, through the renderer and the networks once, and cached from then on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..detection.objects import Found
from ..encoding.prototypes import Prototypes
from ..indexing.examples import UNLABELLED, Examples
from ..indexing.finding import Findings
from ..indexing.fingerprints import stamp_of
from ..indexing.gallery import Gallery
from ..indexing.library import opened
from ..indexing.record import Settings
from ..indexing.store import Store
from ..indexing.updating import recipe_of, update
from ..ontology.lexicon import Lexicon
from ..ontology.own_words import extended
from ..ontology.vocabulary import PLACE, Entry, Vocabulary
from ..retrieval.query import Query, examples_of, picture_query
from ..runtime.engine import engine_for
from ..runtime.errors import InputError
from ..runtime.parallel import in_parallel
from ..runtime.progress import announced
from ..scenes.pictures import read_picture
from .datasets import Item
from .labels import place_names

FOUND = np.dtype(
    [("label", "U60"), ("synset", "U60"), ("score", "f8"), ("box", "f8", (2, 2)), ("source", "U16")]
)


@dataclass(frozen=True)
class Corpus:
    """Of each side, the items that could be read, and their examples with the true labels."""

    query_items: list[Item]
    target_items: list[Item]
    asked: list[Query]
    gallery: Gallery  # holds no label
    queries: Examples
    targets: Examples
    classes: list[str]


def load_corpus(
    queries: Sequence[Item],
    targets: Sequence[Item],
    settings: Settings,
    entries: Sequence[Entry],
    cache: Path,
    on_error: Callable[[InputError], None],
) -> Corpus:
    words = extended(Vocabulary(), entries)
    names = place_names(filter(None, (i.label for i in (*queries, *targets))), Lexicon(words))
    words = extended(words, [Entry(PLACE, name, "") for name in names.values()])
    gallery = gallery_of([item.path for item in targets], settings, words, cache, on_error)
    found = {q.name: q for q in cached_queries([i.path for i in queries], gallery, on_error)}
    indexed = set(gallery.paths)
    queries = [item for item in queries if str(item.path) in found]
    targets = [item for item in targets if str(item.path) in indexed]
    asked, classes = [found[str(item.path)] for item in queries], sorted({*names.values()})

    def labelled(examples: Examples, items: Sequence[Item]) -> Examples:
        labels = [classes.index(names[i.label]) if i.label else UNLABELLED for i in items]
        return examples.with_labels(labels, [item.group for item in items])

    examples = labelled(examples_of(asked, gallery), queries), labelled(gallery.examples, targets)
    if not all(len(side.labelled) for side in examples):
        raise InputError("None of the labelled queries, or none of the scenes, could be read.")
    return Corpus(queries, targets, asked, gallery, *examples, classes)


def gallery_of(
    paths: list[Path],
    settings: Settings,
    words: Vocabulary,
    cache: Path,
    on_error: Callable[[InputError], None],
) -> Gallery:
    """In the order of `paths`. Each combination of settings has a library of its own."""
    with opened(cache / recipe_of(settings, words), write=True, wait=True) as library:
        prototypes = Prototypes(words, library.prototypes().own)
        report = update(library, [], Findings(list(dict.fromkeys(paths))), settings, prototypes, {})
        for problem in report.failed + report.skipped:
            on_error(InputError(problem.reason))
        library.remove(Path(problem.path) for problem in report.failed + report.skipped)
        gallery = Gallery(library)
    gallery.store = Store(cache)
    numbers = {path: number for number, path in enumerate(gallery.paths)}
    if not (chosen := [numbers[str(path)] for path in paths if str(path) in numbers]):
        raise InputError("None of the scenes could be read.")
    return gallery.subset(chosen)


def cached_queries(
    paths: Sequence[Path], gallery: Gallery, on_error: Callable[[InputError], None]
) -> Iterator[Query]:
    store, prototypes, engine = gallery.store, gallery.prototypes, engine_for(len(paths))
    recipe = recipe_of(Settings(detector=gallery.settings.detector), gallery.vocabulary)
    kinds = f"query embedding {recipe}", f"query objects {recipe}"

    def query_of(path: Path) -> Query | InputError:
        name, stamp = str(path), stamp_of([path])
        looks, rows = (store.get(kind, name, stamp) for kind in kinds)
        if looks is None or rows is None:
            try:
                pixels = read_picture(path)
            except InputError as error:
                return error
            query = picture_query(name, pixels, prototypes, gallery.settings.detector, engine)
            fields = [(o.label, o.synset or "", o.score, o.box, o.source) for o in query.objects]
            looks, rows = query.looks, np.array(fields, FOUND)
            for kind, array in zip(kinds, (looks, rows), strict=True):
                store.put(kind, name, stamp, array)
        objects = [Found(label, synset or None, *rest) for label, synset, *rest in rows.tolist()]
        return Query(name, prototypes.classify(looks)[0], looks, objects, stamp=stamp)

    for query in announced(
        in_parallel(query_of, paths, engine.streams), len(paths), "Reading the queries"
    ):
        if isinstance(query, InputError):
            on_error(query)
        else:
            yield query
