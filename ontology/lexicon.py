"""From the words that people use to places and objects: synonyms, hypernyms and word senses."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..runtime.errors import UsageError
from .kin import kin_of
from .lesk import lesk
from .vocabulary import OBJECT, PLACE, Entry, Vocabulary

NAME, LEMMA, HEAD, HYPERNYM = range(4)  # how a phrase comes to have a sense, surest first
ENDINGS = [("ies", "y"), ("ves", "f"), ("ves", "fe"), ("s", ""), ("es", ""), ("men", "man")]
ENDINGS += [("mice", "mouse"), ("cacti", "cactus"), ("seating", "seat"), ("shelving", "shelf")]
TOO_WIDE = 0.3  # a hypernym of more than this share of the objects says nothing: "thing"
# Hypernyms that people seldom mean as such when they describe a scene.
VAGUE = frozenset(
    """art article being collection covering creation floor ground group land location lot material
    matter part pattern piece place point region shape space spot storey story structure stuff
    surface system wood""".split()  # noqa: SIM905
)
LESK_MARGIN = 0.01  # what a less direct sense must gain in relatedness, per step


@dataclass(frozen=True)
class Sense:
    kind: str  # PLACE or OBJECT
    name: str
    synset: str
    members: tuple[int, ...]  # the vocabulary's places or objects that count as one
    directness: int


def words_of(text: str) -> list[str]:
    """Lower-case words and numbers, however they were joined: `LivingRoom_2` has three."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\W\d_]+|\d+", text.lower())


def spelling(phrase: str) -> str:
    """The key of a phrase: "school house", "Schoolhouse" and "school_house" have the same."""
    letters = unicodedata.normalize("NFD", "".join(words_of(phrase)))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def singulars(key: str) -> list[str]:
    """The word itself, and what it may be the plural of."""
    return [key] + [key.removesuffix(end) + to for end, to in ENDINGS if key.endswith(end)]


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._senses: dict[str, list[Sense]] = {}
        self._phrases: dict[str, str] = {}
        found = [pair for kind in (PLACE, OBJECT) for pair in self._derive(kind)]
        for phrase, sense in sorted(found, key=lambda pair: pair[1].directness):
            key = spelling(phrase)
            self._phrases.setdefault(key, phrase)
            senses = self._senses.setdefault(key, [])
            if not any(o.kind == sense.kind and {*sense.members} <= {*o.members} for o in senses):
                senses.append(sense)

    def _derive(self, kind: str) -> Iterator[tuple[str, Sense]]:
        vocabulary, entries = self.vocabulary, self.vocabulary.entries(kind)
        kinds = vocabulary.place_kinds if kind == PLACE else vocabulary.object_kinds
        below: dict[str, set[int]] = {}
        for entry, row in zip(entries, kinds, strict=True):
            members = tuple(row.nonzero()[0].tolist())
            for synset in vocabulary.taxonomy.ancestors(entry.synset):
                below.setdefault(synset, set()).update(members)
            for directness, phrases in self._phrases_of(entry).items():
                sense = Sense(kind, entry.name, entry.synset, members, directness)
                yield from ((phrase, sense) for phrase in phrases)
        for synset, numbers in sorted(below.items()):
            if 1 < len(numbers) <= TOO_WIDE * len(entries):
                for word in sorted({*vocabulary.concept(synset).words} - VAGUE):
                    yield word, Sense(kind, word, synset, tuple(sorted(numbers)), HYPERNYM)

    def _phrases_of(self, entry: Entry) -> dict[int, Sequence[str]]:
        head = entry.name.split()[-1]  # "island" may be short for "kitchen island"
        compound = entry.kind == OBJECT and self.vocabulary.named(OBJECT, head) is not None
        return {
            NAME: [entry.name, *entry.aliases],
            LEMMA: self.vocabulary.concept(entry.synset).words,
            HEAD: [head] if compound else [],
        }

    def senses(self, phrase: str, kind: str | None = None) -> list[Sense]:
        """What a word or phrase, singular or plural, can mean; the most direct sense first."""
        found = [
            sense for form in singulars(spelling(phrase)) for sense in self._senses.get(form, [])
        ]
        found = [sense for sense in found if kind in (None, sense.kind)]
        return sorted(found, key=lambda sense: (sense.directness, -len(sense.members)))

    def choose(self, senses: Sequence[Sense], place: Sense | None) -> Sense:
        """Lesk's rule: the sense whose gloss shares most with that of the place."""
        if place is None:
            return senses[0]
        concept = self.vocabulary.concept
        return max(
            senses,
            key=lambda sense: (
                lesk(concept(sense.synset), concept(place.synset)) - LESK_MARGIN * sense.directness
            ),
        )

    def meaning(self, phrase: str, kind: str, place: Sense | None = None) -> Sense:
        """The one sense of a word that must be known."""
        if senses := self.senses(re.sub(r"^\s*(an?|the) ", "", phrase, flags=re.I), kind):
            return self.choose(senses, place)
        nearest = ", ".join(self.nearest(phrase, kind))
        raise UsageError(
            f"{phrase!r} is not a known {kind}. The nearest: {nearest}."
            " Add words of your own with index --vocabulary."
        )

    def surely(self, phrase: str) -> list[tuple[str, str]]:
        """The kind and name of the place, and of the object, that it is a name or lemma of."""
        first = (sense for kind in (PLACE, OBJECT) for sense in self.senses(phrase, kind)[:1])
        return [(sense.kind, sense.name) for sense in first if sense.directness <= LEMMA]

    def nearest(self, phrase: str, kind: str | None = None, count: int = 3) -> list[str]:
        """Known words: near in WordNet, if it has the word, and then in spelling."""
        kin = (word for form in singulars(spelling(phrase)) for word in kin_of(form))
        near = [name for word in kin for own, name in self.surely(word) if kind in (None, own)]
        if len(set(near)) < count:
            known = [
                key for key, own in self._senses.items() if kind in {None, *(s.kind for s in own)}
            ]
            spelt = difflib.get_close_matches(spelling(phrase)[:60], known, count, cutoff=0)
            near += [self._phrases[key] for key in spelt]
        return list(dict.fromkeys(near))[:count]

    def mentioned(self, name: str, kind: str) -> Sense | None:
        """What a file's or node's name says that it is: the last, longest known phrase in it."""
        words = words_of(name)[:20]
        for end in range(len(words), 0, -1):
            for start in range(max(0, end - 3), end):
                senses = self.senses(" ".join(words[start:end]), kind)
                if senses and senses[0].directness == NAME:
                    return senses[0]
        return None
