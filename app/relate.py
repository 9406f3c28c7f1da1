"""The `relate` command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..indexing.collection import Collection
from ..ontology.lesk import overlap
from ..ontology.lexicon import HYPERNYM, Sense
from ..ontology.vocabulary import OBJECT, PLACE
from ..runtime.errors import UsageError
from ..runtime.output import PICTURES, PathLike, listed, output_path, write_csv
from ..semantic.associations import Association
from .reports import BASES
from .statistics import Statistics

EXAMPLES, MAP_CLASSES, MAP_OBJECTS = 5, 40, 60
COLUMNS = "object,class,count,scenes,low,high,prior,probability,lift,relatedness,basis"


@dataclass(frozen=True)
class Meaning:
    label: str
    synset: str
    gloss: str


@dataclass(frozen=True)
class Relatedness:
    basis: str  # of the scenes' classes: given, voted, mixed or wordnet
    object: Meaning | None
    class_: Meaning | None
    associations: list[Association]
    relations: list[Association] = field(default_factory=list)  # for a class alone
    # For an object with a class:
    overlap: dict[str, float] = field(default_factory=dict)  # gloss words; they sum to Lesk's R
    path: list[str] = field(default_factory=list)  # through WordNet, from object to class
    examples: list[str] = field(default_factory=list)


def relate(
    *,
    object: str | None = None,
    class_: str | None = None,
    library: PathLike | Collection | None = None,
    top: int = 10,
    out: PathLike | Sequence[PathLike] = (),
) -> Relatedness:
    """How an object relates to a class; or the `top` partners, by lift, of one of them.

    With neither, those of every class. `out` names CSV files or heat maps to write.
    """
    outputs = [output_path(name, (*PICTURES, ".csv")) for name in listed(out)]
    if top < 1:
        raise UsageError("--top must be at least 1.")
    counted = Statistics(library)
    place = None if class_ is None else counted.lexicon.meaning(class_, PLACE)
    thing = None if object is None else counted.lexicon.meaning(object, OBJECT, place)
    meanings = [
        Meaning(s.name, s.synset, counted.vocabulary.concept(s.synset).gloss) if s else None
        for s in (thing, place)
    ]
    result = Relatedness(counted.basis, meanings[0], meanings[1], [])
    if place and thing:
        result = of_pair(result, counted, thing, number_of(place, counted))
    elif place:
        column = number_of(place, counted)
        triples = counted.triples(column)
        rows = counted.objects.of_class(column, top) or counted.objects.distribution(column, top)
        result = replace(
            result, associations=rows, relations=triples.of_class(column, top) if triples else []
        )
    elif thing:
        result = replace(result, associations=counted.of_sense(thing).of_object(0, top))
    else:
        rows = [row for column in counted.in_use for row in counted.objects.of_class(column, top)]
        result = replace(result, associations=rows)
    for path in outputs:
        if path.suffix.lower() in PICTURES:
            draw(result, counted, thing, path)
        else:
            write_csv(path, csv_rows(result))
    return result


def number_of(place: Sense, counted: Statistics) -> int:
    if place.directness == HYPERNYM:
        some = ", ".join(counted.places[member] for member in place.members[:8])
        raise UsageError(f"{place.name!r} covers several classes. Choose one, such as: {some}.")
    return counted.vocabulary.place_numbers[place.name]


def of_pair(result: Relatedness, counted: Statistics, thing: Sense, column: int) -> Relatedness:
    vocabulary = counted.vocabulary
    synset = vocabulary.places[column].synset
    scenes = np.flatnonzero(counted.holding(thing) & (counted.classes == column))[:EXAMPLES]
    return replace(
        result,
        associations=[counted.of_sense(thing).at(0, column)],
        overlap=overlap(*map(vocabulary.concept, (counted.closest(thing, column), synset))),
        path=vocabulary.taxonomy.path(thing.synset, synset),
        examples=[counted.gallery.paths[scene] for scene in scenes] if counted.gallery else [],
    )


def csv_rows(result: Relatedness) -> Iterator[Sequence[object]]:
    yield COLUMNS.split(",")
    for row in result.associations + result.relations:
        numbers = (*row.interval, row.prior, row.probability, row.lift, row.relatedness)
        rounded = [None if value is None else round(value, 4) for value in numbers]
        yield [row.object, row.class_, row.count, row.scenes, *rounded, result.basis]


def draw(result: Relatedness, counted: Statistics, thing: Sense | None, path: Path) -> None:
    """The result's objects against its classes, filled up with the library's largest."""
    from ..drawing.panels import save
    from ..drawing.plots import heat_map

    table = counted.of_sense(thing) if thing else counted.objects
    scenes = table.occurrence.scenes
    named = [counted.vocabulary.place_numbers[row.class_] for row in result.associations]
    columns = sorted(dict.fromkeys(named), key=lambda column: -scenes[column])
    columns += sorted(set(np.flatnonzero(scenes).tolist()) - set(columns), key=lambda c: -scenes[c])
    columns = columns[:MAP_CLASSES]
    # Each class's likeliest objects, in turn, so that every class has some.
    own = [[row for row in result.associations if row.class_ == counted.places[c]] for c in columns]
    turns = [
        (nth, row.object)
        for rows in own
        for nth, row in enumerate(sorted(rows, key=lambda row: -row.probability))
    ]
    chosen = list(dict.fromkeys(name for _, name in sorted(turns, key=lambda turn: turn[0])))[
        :MAP_OBJECTS
    ]
    rows = [table.objects.index(name) for name in chosen] or [0]
    rows.sort(key=lambda row: table.occurrence.probability[row, columns].argmax())
    title = BASES[result.basis] + " Numbers count scenes." * bool(scenes.any())
    save(heat_map(table, rows, columns or [0], title), path)
