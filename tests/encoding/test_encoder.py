import numpy as np
import pytest
from PIL import Image

import sceneseek
from sceneseek.encoding.encoder import MODEL, picture_encoder, text_encoder, unit
from sceneseek.encoding.prototypes import Prototypes, by_template
from sceneseek.ontology.vocabulary import Vocabulary
from sceneseek.runtime.device import precision
from sceneseek.scenes.loading import load_scene
from sceneseek.scenes.planning import planned
from sceneseek.scenes.renderer import Renderer


def test_the_export_agrees_with_transformers(demo):
    import torch
    from transformers import AutoModel, AutoProcessor

    renderer = Renderer(load_scene(demo / "scenes/kitchen.glb"))
    picture, text = renderer.view(planned(renderer).cameras[0]).pixels, "a kitchen, with 2 stoves"
    inputs = AutoProcessor.from_pretrained(MODEL)(
        text=[text],
        images=Image.fromarray(picture),
        padding="max_length",
        max_length=64,
        return_tensors="pt",
    )
    with torch.no_grad():
        theirs = AutoModel.from_pretrained(MODEL)(**inputs)
    assert picture_encoder().embed(picture)[0] @ theirs.image_embeds[0].numpy() > 0.995
    assert text_encoder().embed([text])[0] @ theirs.text_embeds[0].numpy() > 0.995


@pytest.mark.parametrize("number", [0, 100, -1])
def test_the_shipped_embeddings_are_those_of_the_vocabulary(number):
    prototypes = Prototypes(Vocabulary())
    fresh = unit(by_template(prototypes.vocabulary.objects[number]).mean(axis=0))
    assert np.argmax(prototypes.objects @ fresh) == number % len(prototypes.objects)
    assert prototypes.objects[number] @ fresh > 0.995


@pytest.mark.skipif(precision() != "int8", reason="this CPU does not use int8")
def test_a_library_of_one_precision_searches_well_with_the_other(demo, monkeypatch):
    scores = []
    for name in ("float32", "int8"):
        monkeypatch.setenv("SCENESEEK_PRECISION", name)
        (found,) = sceneseek.search(demo / "sketch.png", library=demo / "library", top=1)
        scores.append(found.results[0].score)
    assert scores[0] != scores[1] == pytest.approx(scores[0], abs=0.05)
