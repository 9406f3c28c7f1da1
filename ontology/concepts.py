"""What the project needs to know of a WordNet synset, shipped for the built-in vocabulary.

`python -m sceneseek.ontology.concepts` derives the shipped table again.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..runtime.errors import InputError
from .wordnet import LOCK, wordnet

DATA = Path(__file__).parent / "data"
TABLE = DATA / "concepts.json"
COMMON_SENSES = 3  # a word that lists the synset later than this seldom means it
OWN_WEIGHT = 3  # a synset's own words count more than its neighbours'
FUNCTION_WORDS = frozenset(
    """about all also and any are been being but can each especially esp etc for from had has have
    her him his into its may more most not often one only other our out over she some something
    such than that the their them there these they this those through two typically use used
    usually various very was were what when where which who with you your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Concept:
    synset: str
    gloss: str
    words: list[str]  # its lemmas, where it is a common sense of them
    hypernyms: list[str]
    signature: dict[str, int]  # the extended gloss as word counts; empty for mere ancestors


@cache
def shipped() -> dict[str, Concept]:
    return {row["synset"]: Concept(**row) for row in json.loads(TABLE.read_text("utf-8"))}


def derive(synsets: Iterable[str]) -> dict[str, Concept]:
    """The synsets, under WordNet's own names for them, and then all their ancestors."""
    with LOCK:
        wanted = [synset_named(name) for name in synsets]
        above = [ancestor for synset in wanted for ancestor in synset.closure(parents)]
        return {s.name(): describe(s, s in wanted) for s in dict.fromkeys([*wanted, *above])}


def senses(word: str) -> list[str]:
    """The noun synsets of a word or phrase, commonest first."""
    with LOCK:
        return [synset.name() for synset in wordnet().synsets(word.replace(" ", "_"), "n")]


def synset_named(name: str) -> Any:
    from nltk.corpus.reader.wordnet import WordNetError

    reader = wordnet()
    try:
        return reader.synset(name)
    except (ValueError, KeyError, WordNetError):
        raise InputError(f"WordNet has no synset {name!r}. One looks like sofa.n.01.") from None


def parents(synset: Any) -> list[Any]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


def describe(synset: Any, with_signature: bool) -> Concept:
    words = [
        lemma.lower().replace("_", " ")
        for lemma in synset.lemma_names()
        if synset in wordnet().synsets(lemma, "n")[:COMMON_SENSES]
    ]
    signature: Counter[str] = Counter()
    if with_signature:  # Banerjee and Pedersen's extended gloss
        parts = synset.part_meronyms() + synset.part_holonyms() + synset.member_meronyms()
        for source in [synset] * OWN_WEIGHT + parents(synset) + synset.hyponyms() + parts:
            signature.update(content_words(" ".join([*source.lemma_names(), source.definition()])))
    hypernyms = [parent.name() for parent in parents(synset)]
    return Concept(
        synset.name(), synset.definition(), words, hypernyms, dict(sorted(signature.items()))
    )


def content_words(text: str) -> list[str]:
    words = (word for word in re.findall("[a-z]{3,}", text.lower()) if word not in FUNCTION_WORDS)
    return [wordnet().morphy(word) or word for word in words]


def built_in_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / name).read_text("utf-8").splitlines()))


def derive_table() -> str:
    rows = built_in_rows("places.csv") + built_in_rows("objects.csv")
    concepts = derive(row["synset"] for row in rows)
    lines = (json.dumps(asdict(concepts[name]), separators=(",", ":")) for name in sorted(concepts))
    return "[\n" + ",\n".join(lines) + "\n]\n"


if __name__ == "__main__":
    TABLE.write_text(derive_table(), "utf-8")
