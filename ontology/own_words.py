"""Users' own places and objects: their vocabulary file, and finding synsets for new names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..runtime.errors import InputError
from ..runtime.text import read_text
from .concepts import derive, senses, shipped
from .lexicon import words_of
from .taxonomy import Taxonomy
from .vocabulary import OBJECT, PLACE, Entry, Vocabulary

MAX_ENTRIES = 5000
LINE = re.compile(r"(place|object)s?\s*:([^=]*)(?:=\s*(\S+))?", re.IGNORECASE)
# A new name takes its commonest sense below one of these; failing that, the first of them.
ROOTS = {
    PLACE: ("location.n.01", "structure.n.01", "geological_formation.n.01", "facility.n.01",
            "body_of_water.n.01", "establishment.n.04", "way.n.06"),
    OBJECT: ("artifact.n.01", "physical_entity.n.01"),
}  # fmt: skip


def read_vocabulary(path: Path) -> list[Entry]:
    """Lines like `object: samovar, tea urn = samovar.n.01`. A missing synset is left empty."""
    entries = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        match = LINE.fullmatch(line)
        names = [" ".join(words_of(name)) for name in re.split("[,;]", match[2])] if match else []
        if not match or not names[0]:
            raise InputError(f'{path}, line {number}: write "place: NAME" or "object: NAME".')
        aliases = tuple(filter(None, names[1:]))
        entries.append(Entry(match[1].lower(), names[0], (match[3] or "").lower(), aliases))
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{path} has {len(entries)} entries. The limit is {MAX_ENTRIES}.")
    return entries


def extended(vocabulary: Vocabulary, entries: Iterable[Entry]) -> Vocabulary:
    """With these entries too. One that is known already gains their aliases and synset."""
    own = {(entry.kind, entry.name): entry for entry in vocabulary.own}
    for entry in entries:
        known = own.get((entry.kind, entry.name)) or vocabulary.named(entry.kind, entry.name)
        if known is not None and known.name == entry.name:
            aliases = tuple(dict.fromkeys(known.aliases + entry.aliases))
            entry = replace(known, aliases=aliases, synset=entry.synset or known.synset)
        elif entry.kind == OBJECT and (head := vocabulary.named(OBJECT, entry.name.split()[-1])):
            # A "school desk" is a desk, with a desk's size and place.
            entry = replace(
                head, name=entry.name, synset=entry.synset, aliases=entry.aliases, broader=head.name
            )
        if entry != known:
            own[entry.kind, entry.name] = entry
    concepts = shipped() | {concept.synset: concept for concept in vocabulary.own_concepts}
    for key, entry in own.items():
        if entry.synset not in concepts or not concepts[entry.synset].signature:
            synset, *_ = found = derive([entry.synset or likely_synset(entry)])
            concepts = found | concepts | {synset: found[synset]}
            own[key] = replace(entry, synset=synset)
    new = [concept for name, concept in concepts.items() if concept != shipped().get(name)]
    return Vocabulary(list(own.values()), new)


def likely_synset(entry: Entry) -> str:
    """By the whole name, or else by its last words: a "boiler room" is at least a room."""
    if thing := Vocabulary().named(OBJECT, entry.name):  # a class of things: "table" is no mesa
        return thing.synset
    words = entry.name.split()
    for kind in dict.fromkeys([entry.kind, OBJECT]):
        for start in range(len(words)):
            if synset := first_below(senses(" ".join(words[start:])), ROOTS[kind]):
                return synset
    return ROOTS[entry.kind][0]


def first_below(synsets: Sequence[str], roots: Sequence[str]) -> str | None:
    taxonomy = Taxonomy(derive(synsets))
    return next((name for name in synsets if taxonomy.ancestors(name) & {*roots}), None)
