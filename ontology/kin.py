"""For each noun in WordNet, the built-in words nearest to it.

They are shipped, because opening WordNet would take a search seconds.
`python -m sceneseek.ontology.kin` derives the table again.
"""

import gzip
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from .concepts import DATA, parents
from .wordnet import wordnet

TABLE = DATA / "kin.tsv.gz"
STEPS, WIDEST = 3, 500  # through the taxonomy; and the synsets that each may reach
KEPT = 3  # places, and as many objects
Known = Callable[[str], list[tuple[str, str]]]  # the kind and name of what a word surely means


@cache
def shipped() -> str:
    return gzip.decompress(TABLE.read_bytes()).decode()


def kin_of(noun: str) -> list[str]:
    """Nearest first. The noun is in the singular, as `lexicon.spelling` writes it."""
    return shipped().partition(f"\n{noun}\t")[2].partition("\n")[0].split("\t")


@cache
def neighbours(synset: Any) -> list[Any]:
    return parents(synset) + sorted(synset.hyponyms())


def related_words(noun: str) -> Iterator[str]:
    """Its synonyms, then ever more distant kin."""
    ring = wordnet().synsets(noun, "n")
    for _ in range(STEPS + 1):
        yield from (lemma for synset in ring for lemma in synset.lemma_names())
        ring = [kin for synset in ring for kin in neighbours(synset)][:WIDEST]


def derived(noun: str, known: Known) -> list[str]:
    found = list(dict.fromkeys(pair for word in related_words(noun) for pair in known(word)))
    kept = (p for n, p in enumerate(found) if sum(kind == p[0] for kind, _ in found[:n]) < KEPT)
    return list(dict.fromkeys(name for _, name in kept))


if __name__ == "__main__":
    from .lexicon import Lexicon, spelling
    from .vocabulary import Vocabulary

    meanings, nouns = cache(Lexicon(Vocabulary()).surely), sorted(wordnet().all_lemma_names("n"))
    rows = {spelling(noun): kin for noun in nouns if (kin := derived(noun, meanings))}
    text = "".join("\n" + "\t".join([key, *kin]) for key, kin in sorted(rows.items()) if key)
    TABLE.write_bytes(gzip.compress(f"{text}\n".encode(), mtime=0))
