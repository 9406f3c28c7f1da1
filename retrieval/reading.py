"""Reading a sentence: the places, objects, counts, negations and relations that it asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..ontology.english import counted, with_article
from ..ontology.lexicon import HYPERNYM, Lexicon, Sense, words_of
from ..ontology.vocabulary import OBJECT, PLACE

LONGEST_PHRASE = 4
NUMBERS = {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
} | {"pair": 2, "couple": 2, "dozen": 12}
PREPOSITIONS = {
    "on": ("on", "on top of", "atop", "upon"),
    "above": ("above", "over"),
    "under": ("under", "underneath", "beneath", "below"),
    "next to": ("next to", "beside", "near", "by", "around", "close to", "alongside"),
    "inside": ("inside", "in", "within"),
    "facing": ("facing", "faces", "opposite", "in front of"),
}
PREDICATE_OF = {word: predicate for predicate, words in PREPOSITIONS.items() for word in words}
NEGATIONS = frozenset({"without", "no", "not", "lacking", "except", "nor", "neither"})
HAVING = frozenset({"with", "has", "having", "containing", "but"})
STOPS = frozenset({",", "and", "or"})
FILLERS = frozenset(
    {"a", "an", "the", "of", "some", "any", "is", "are", "that", "at", "least", "it"}
)
GRAMMAR = NEGATIONS | HAVING | STOPS | FILLERS | set(PREDICATE_OF)
SURFACES = frozenset({"wall", "floor", "ceiling", "sky", "ground", "roof", "tile", "view"})
COLOURS = frozenset({"orange"})  # before another word, no object


@dataclass(frozen=True)
class Mention:
    phrase: str
    sense: Sense
    negated: bool = False
    count: int | None = None  # exactly so many, where the sentence says
    at_least: bool = False

    @property
    def sign(self) -> int:
        return -1 if self.negated else 1

    @property
    def label(self) -> str:
        return counted(self.sense.name, self.count) if self.count else self.sense.name

    @property
    def spoken(self) -> str:
        return self.label if self.count else with_article(self.label)


@dataclass(frozen=True)
class Link:
    subject: Sense
    predicate: str
    target: Sense
    negated: bool = False

    @property
    def label(self) -> str:
        return f"{self.subject.name} {self.predicate} {self.target.name}"

    @property
    def spoken(self) -> str:
        return f" {self.predicate} ".join(with_article(s.name) for s in (self.subject, self.target))


@dataclass(frozen=True)
class Reading:
    places: list[Mention] = field(default_factory=list)
    objects: list[Mention] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # words that stand where an object should
    bare: bool = False  # it names a place and no more
    affirmed: str = ""  # the sentence without what it denies, which an encoder would only attract


@dataclass(frozen=True)
class Phrase:
    """A noun, with what the words since the noun before say of it."""

    text: str
    senses: list[Sense]
    before: list[str]
    negated: bool

    @property
    def predicate(self) -> str | None:
        found = [PREDICATE_OF[word] for word in self.before if word in PREDICATE_OF]
        return found[-1] if found and not (HAVING | STOPS).intersection(self.before) else None

    def of_kind(self, kind: str) -> list[Sense]:
        return [sense for sense in self.senses if sense.kind == kind]


def read(text: str, lexicon: Lexicon, setting: Sense | None = None) -> Reading:
    """`setting` is the place that word senses are judged against if the sentence names none."""
    phrases: list[Phrase] = []
    before: list[str] = []
    unknown, affirmed, negated, listing = [], [], False, False
    tokens = list(chunks(text, lexicon))
    expecting = not any(senses for _, senses in tokens)  # a noun that ought to be known
    for (word, senses), (following, _) in pairwise([*tokens, (",", [])]):
        if word in NEGATIONS:
            negated, listing = True, word != "no"  # "without" governs a list, "no" one noun
        elif word in HAVING or (word in STOPS - {"or"} and not listing):
            negated = False
        affirmed += [] if negated else [word]
        if senses and not (word in COLOURS and following not in GRAMMAR):
            phrases.append(Phrase(word, senses, before, negated))
            before = []
            continue
        expecting = word in HAVING | NEGATIONS or (expecting and word not in {"at", *PREDICATE_OF})
        plain = word in GRAMMAR or word.removesuffix("s") in SURFACES or count_of([word])
        if expecting and following in GRAMMAR and not plain:
            unknown.append(word)
        before.append(word)
    while affirmed and affirmed[-1] in GRAMMAR:
        affirmed.pop()
    reading = interpret(phrases, lexicon, setting)
    denies = NEGATIONS.intersection(word for word, _ in tokens)
    bare = len(reading.places) == 1 == sum(word not in GRAMMAR for word, _ in tokens)
    return replace(
        reading, unknown=unknown, bare=bare, affirmed=" ".join(affirmed) if denies else text
    )


def chunks(text: str, lexicon: Lexicon) -> Iterator[tuple[str, list[Sense]]]:
    """Words, with the longest known nouns and prepositions kept whole."""
    for number, clause in enumerate(re.split(r"[,;.]", text)):
        if number:
            yield ",", []
        words = words_of(clause)
        while words:
            for length in range(min(LONGEST_PHRASE, len(words)), 0, -1):
                phrase = " ".join(words[:length])
                noun = GRAMMAR.isdisjoint({words[0], words[length - 1]})
                if (senses := lexicon.senses(phrase) if noun else []) or phrase in PREDICATE_OF:
                    break
            yield phrase, senses
            words = words[length:]


def count_of(words: Sequence[str]) -> int | None:
    counts = [
        int(word) if re.fullmatch("[1-9][0-9]?", word) else NUMBERS.get(word) for word in words
    ]
    return next(filter(None, reversed(counts)), None) if "d" not in words else None  # not "3D"


def interpret(phrases: list[Phrase], lexicon: Lexicon, setting: Sense | None) -> Reading:
    reading = Reading()
    is_place: list[bool] = []
    for number, phrase in enumerate(phrases):
        places, objects = phrase.of_kind(PLACE), phrase.of_kind(OBJECT)
        # "A shower" is a place, but in "a bathroom with a shower" and "two showers" it is not.
        held = bool((HAVING | NEGATIONS).intersection(phrase.before) or count_of(phrase.before))
        if number and phrase.before and phrase.predicate != "inside":
            held |= not ("or" in phrase.before and is_place[-1])
        direct = bool(places and objects) and places[0].directness <= objects[0].directness
        wide = direct and places[0].directness == HYPERNYM  # "furniture", "room"
        direct &= not wide or len(places[0].members) > len(objects[0].members)
        is_place.append(not objects or (direct and not held))
        if is_place[-1]:
            if number and is_place[-2] and not phrase.before:  # "a loft kitchen" is a kitchen
                if places[0].directness == HYPERNYM:  # but "a castle building" is a castle
                    continue
                reading.places.pop()
            reading.places.append(Mention(phrase.text, places[0], phrase.negated))
    setting = next((place.sense for place in reading.places if not place.negated), setting)

    senses = [
        lexicon.choose(objects, setting) if (objects := phrase.of_kind(OBJECT)) else None
        for phrase in phrases
    ]
    linked = set()
    for number, phrase in enumerate(phrases[1:], 1):
        subject, target = senses[number - 1], senses[number]
        if subject and target and phrase.predicate and not is_place[number]:
            reading.links.append(Link(subject, phrase.predicate, target, phrase.negated))
            linked |= {number - 1, number} if phrase.negated else set()
    for number, (phrase, sense) in enumerate(zip(phrases, senses, strict=True)):
        # Denying "a lamp on a desk" denies neither lamps nor desks.
        if sense and not is_place[number] and not (phrase.negated and number in linked):
            count, at_least = count_of(phrase.before), "least" in phrase.before
            reading.objects.append(Mention(phrase.text, sense, phrase.negated, count, at_least))
    return reading
