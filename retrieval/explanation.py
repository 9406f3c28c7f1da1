"""Saying why. The terms listed are the ones that ranked the scene, and the sentence reads them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..indexing.gallery import Gallery
from ..ontology.english import series, with_article
from .method import CLASS, OBJECTS, VIEW, Request, Terms
from .query import Query

LISTED = {CLASS: 3, OBJECTS: 8}  # the largest terms of a kind; the rest are listed as one
REST = {CLASS: "other classes", OBJECTS: "other objects"}
FAINT = {CLASS: 0.1, OBJECTS: 0.002, VIEW: 0.8}  # too small to be put into words
SPOKEN, USUAL = 3, 0.4


@dataclass(frozen=True)
class Term:
    kind: str
    name: str
    value: float


@dataclass(frozen=True)
class Explanation:
    text: str
    terms: list[Term]
    matched: list[str]  # of what the sentence asks for or rules out
    missing: list[str]


def explain(
    query: Query, gallery: Gallery, terms: Sequence[Terms], scenes: np.ndarray
) -> Iterator[Explanation]:
    requests = {group.names[0]: group.request for group in terms if group.request}
    listings = [listed(group, scenes) for group in terms]
    in_query = {gallery.vocabulary.family_of(one.label): one.label for one in query.objects[::-1]}
    likely = np.flatnonzero(gallery.occurrence.probability @ query.classes >= USUAL)
    usual = {gallery.vocabulary.objects[kind].name for kind in likely}
    for number, scene in enumerate(scenes):
        own = [term for listing in listings for term in listing[number]]
        matched = [name for name, asked in requests.items() if asked.holds[scene] == asked.wanted]
        missing = [name for name in requests if name not in matched]
        told = [term for term in own if term.value >= FAINT.get(term.kind, np.inf)]
        told = [term for term in told if term.name not in (*requests, *REST.values())]
        clauses = [class_clause(gallery, scene, told), *request_clauses(requests, scene)]
        objects = [term.name for term in told if term.kind == OBJECTS]
        if shared := [in_query[name] for name in objects if name in in_query]:
            clauses.append(f"shares the query's {series(shared[:SPOKEN])}")
        elif not requests and (held := [with_article(n) for n in objects if n in usual]):
            clauses.append(f"has {series(held[:SPOKEN])}, as such places tend to")
        clauses += view_clauses(own, told, alone=len(clauses) == 1 and not told)
        yield Explanation("; ".join(clauses) + ".", own, matched, missing)


def listed(group: Terms, scenes: np.ndarray) -> list[list[Term]]:
    """For each scene, largest first."""
    values = group.values[scenes].astype(float)
    count = LISTED.get(group.kind, values.shape[1])
    order = np.argsort(-abs(values), axis=1, kind="stable")
    values = np.take_along_axis(values, order, axis=1)
    rows = zip(order[:, :count].tolist(), values[:, :count].tolist(), strict=True)
    asked = group.request is not None
    listings = [
        [Term(group.kind, group.names[n], v) for n, v in zip(*row, strict=True) if v or asked]
        for row in rows
    ]
    for listing, rest in zip(listings, values[:, count:].sum(axis=1).tolist(), strict=True):
        listing += [Term(group.kind, REST[group.kind], rest)] if rest else []
    return listings


def class_clause(gallery: Gallery, scene: int, told: Sequence[Term]) -> str:
    own = gallery.class_of(scene)
    clause = f"{with_article(own).capitalize()} ({gallery.basis_of(scene)})"
    common = next((term.name for term in told if term.kind == CLASS), None)
    place = gallery.vocabulary.place_numbers.get(common or "")
    if common is None:
        return clause
    if place is None or gallery.vocabulary.place_kinds[place, gallery.classes[scene]]:
        return f"{clause}, which matches the query"
    held = gallery.rooms[scene, place]
    return f"{clause} that {'holds' if held else 'partly looks like'} {with_article(common)}"


def request_clauses(requests: Mapping[str, Request], scene: int) -> Iterator[str]:
    has: list[str] = []
    lacks: list[str] = []
    spoils: list[str] = []
    for name, asked in requests.items():
        if asked.holds[scene]:
            (has if asked.wanted else spoils).append(asked.spoken)
        elif asked.wanted:
            lacks.append(asked.spoken)
        else:
            has.append(name)  # "no bathtub"
    forms = ("has {}", "lacks {}", "has {}, which the query rules out")
    for form, phrases in zip(forms, (has, lacks, spoils), strict=True):
        yield from [form.format(series(phrases))] if phrases else []


def view_clauses(own: Sequence[Term], told: Sequence[Term], alone: bool) -> Iterator[str]:
    names = {term.name for term in told if term.kind == VIEW}
    if "picture" in names:
        yield "one view looks much like the query"
    if "sentence" in names:
        yield "one view fits the words well"
    if alone and own and max(own, key=lambda term: term.value).kind == VIEW:
        yield "ranked mainly by the likeness of its best view"
    elif alone:
        yield "little in it matches the query"
