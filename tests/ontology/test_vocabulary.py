from collections import Counter
from functools import cache
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sceneseek.experiments.cla import read_cla
from sceneseek.ontology.concepts import TABLE, derive_table
from sceneseek.ontology.kin import derived, kin_of
from sceneseek.ontology.lesk import lesk
from sceneseek.ontology.lexicon import NAME, Lexicon, spelling
from sceneseek.ontology.vocabulary import OBJECT, PLACE, Vocabulary
from sceneseek.ontology.wordnet import wordnet

VOCABULARY = Vocabulary()
LEXICON = Lexicon(VOCABULARY)
ENTRIES = st.sampled_from(VOCABULARY.places + VOCABULARY.objects)


def test_the_shipped_table_is_what_wordnet_gives(with_wordnet):
    assert derive_table() == TABLE.read_text("utf-8")


def test_every_shrec19_class_is_a_place(data):
    names = set(read_cla(data / "shrec/scene2019/SceneIBR_Model_ALL.cla").values())
    senses = {LEXICON.meaning(name, PLACE) for name in names}
    assert len(senses) == 30
    assert {sense.directness for sense in senses} == {NAME}


@pytest.mark.parametrize(
    ("word", "kind", "gloss"),
    [
        ("library", PLACE, "a room where books"),
        ("arch", PLACE, "masonry"),
        ("reception", PLACE, "counter"),
        ("shower", PLACE, "booth"),
        ("great_pyramid", PLACE, "monument"),
        ("mouse", OBJECT, "electronic device"),
    ],
)
def test_words_whose_first_sense_misleads(word, kind, gloss):
    assert gloss in VOCABULARY.concept(LEXICON.meaning(word, kind).synset).gloss


@given(ENTRIES)
def test_each_name_means_its_own_entry(entry):
    assert LEXICON.meaning(entry.name, entry.kind).name == entry.name


@given(ENTRIES, ENTRIES)
def test_lesk_is_a_cosine_and_paths_follow_hypernyms(first, second):
    a, b = VOCABULARY.concept(first.synset), VOCABULARY.concept(second.synset)
    assert 0 <= lesk(a, b) == pytest.approx(lesk(b, a))
    assert lesk(a, a) == pytest.approx(1)
    path = [VOCABULARY.concept(synset) for synset in VOCABULARY.taxonomy.path(a.synset, b.synset)]
    assert (path[0], path[-1]) == (a, b)
    assert all(x.synset in y.hypernyms or y.synset in x.hypernyms for x, y in pairwise(path))


def test_an_unknown_word_gets_its_wordnet_kin():
    assert LEXICON.nearest("davenport", OBJECT)[0] in ("desk", "sofa")
    assert "piano" in LEXICON.nearest("Harpsichords")


def test_the_shipped_kin_are_what_wordnet_gives(with_wordnet):
    nouns = sorted(wordnet().all_lemma_names("n"))
    keys, known, compared = Counter(map(spelling, nouns)), cache(LEXICON.surely), 0
    for noun in Random(0).sample([noun for noun in nouns if keys[spelling(noun)] == 1], 400):
        assert kin_of(spelling(noun)) == (derived(noun, known) or [""])
        compared += any(kin_of(spelling(noun)))
    assert compared > 30
