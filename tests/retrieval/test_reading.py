import pytest

from sceneseek.ontology.lexicon import Lexicon
from sceneseek.ontology.vocabulary import Vocabulary
from sceneseek.retrieval.reading import read

LEXICON = Lexicon(Vocabulary())


@pytest.mark.parametrize(
    ("text", "places", "asked"),
    [
        ("A Bathroom without a bathtub.", "bathroom", "-bathtub"),
        ("a loft kitchen with an island", "kitchen", "kitchen island"),
        ("a lake with an island", "lake", "island"),
        ("a shower", "shower", ""),
        ("a bathroom with a shower", "bathroom", "shower"),
        ("a bedroom or a shower", "bedroom, shower", ""),
        ("a bedroom, not a kitchen", "bedroom, -kitchen", ""),
        ("seating", "", "seat"),
        ("a 3D bedroom with 2 shelves", "bedroom", "2 shelves"),
        ("no bed and a sofa", "", "-bed, sofa"),
        ("with a door but without a radiator and a piano", "", "door, -radiator, -piano"),
        ("an orange sofa beside a plant", "", "sofa, plant, sofa next to plant"),
        ("an office without a lamp on the desk", "office", "-lamp on desk"),
        ("a chair in a castle", "castle", "chair"),
        ("living_room", "living room", ""),
        ("a café with red walls", "cafe", ""),
    ],
)
def test_reading(text, places, asked):
    reading = read(text, LEXICON)

    def written(parts):
        return ", ".join("-" * part.negated + part.label for part in parts)

    assert (written(reading.places), written(reading.objects + reading.links)) == (places, asked)
    assert not reading.unknown


def test_what_is_denied_is_kept_from_the_encoder():
    assert read("a red bathroom without a bathtub", LEXICON).affirmed == "a red bathroom"
