import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sceneseek.detection.objects import Found
from sceneseek.encoding.prototypes import softmax
from sceneseek.ontology.vocabulary import Vocabulary
from sceneseek.semantic.graph import SceneGraph
from sceneseek.semantic.occurrence import Occurrence
from sceneseek.semantic.relations import relations_of
from sceneseek.semantic.vote import vote

VOCABULARY = Vocabulary()
ROOM = {
    "desk": [[0, 0, 0], [1.4, 0.75, 0.7]],
    "lamp": [[0.1, 0.75, 0.1], [0.3, 1.2, 0.3]],
    "box": [[0.8, 0, 0.2], [1.1, 0.3, 0.5]],
    "chandelier": [[0.6, 2.1, 0.1], [1.0, 2.5, 0.5]],
    "wardrobe": [[1.5, 0, 0], [2.5, 2, 0.6]],
    "shoe": [[1.8, 0.1, 0.2], [2.1, 0.2, 0.3]],
    "bed": [[0, 0, 3], [1.6, 1, 5]],
    "pillow": [[0.2, 0.5, 4.4], [0.8, 0.65, 4.8]],
}


def triples(scale=1.0, shift=0.0):
    objects = [
        Found(label, None, 1, np.array(box) * scale + shift, "", front=np.array([0, 0, -1]))
        for label, box in ROOM.items()
    ]
    graph = SceneGraph(objects, relations_of(objects, 2.6 * scale, VOCABULARY))
    return {
        f"{objects[a].label} {predicate} {objects[b].label}" for a, predicate, b in graph.triples()
    }


def test_each_predicate():
    found = triples()
    assert {text for text in found if " on " in text} == {"lamp on desk", "pillow on bed"}
    assert {text for text in found if " inside " in text} == {"shoe inside wardrobe"}
    assert {"box under desk", "chandelier above desk", "desk under chandelier"} <= found
    assert {"desk next to wardrobe", "wardrobe next to desk", "bed facing desk"} <= found
    assert not {"bed next to desk", "desk facing wardrobe", "lamp next to desk"} & found


@given(st.floats(1e-3, 1e4), st.floats(-100, 100))
def test_relations_hold_in_any_unit(scale, shift):
    assert triples(scale, shift) == triples()


def test_the_majority_wins_over_one_sure_view():
    views = np.array([[0.51, 0.49], [0.51, 0.49], [0, 1]])
    assert vote(views, np.array([0])).winners == [0]
    assert vote(views[1:], np.array([0])).winners == [1]  # a tie goes to the surer


@given(arrays(float, (6, 4), elements=st.floats(-5, 5)))
def test_votes_are_distributions(logits):
    assert np.allclose(vote(softmax(logits), np.array([0, 1, 4])).shares.sum(axis=1), 1)


def test_occurrence_worked_on_paper():
    holds = np.array([[1]] * 8 + [[0]] * 12, bool)
    table = Occurrence.count(holds, np.repeat([0, 1], 10), np.array([[0.5, 0.1, 0.3]]))
    assert table.probability[0] == pytest.approx([9 / 12, 0.2 / 12, 0.3])
    assert table.lift[0, 0] == pytest.approx(0.75 / (8.6 / 22))
    assert [end[0, 0] for end in table.interval()] == pytest.approx([0.490, 0.943], abs=1e-3)
