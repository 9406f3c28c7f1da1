"""Every method through the one interface: train, then search."""

from pathlib import Path

import numpy as np
import pytest
import torch
import torchvision
from PIL import Image
from safetensors.numpy import load_file

import sceneseek
from sceneseek.encoding.backbones import published
from sceneseek.retrieval.methods import METHODS

SMALL = {"backbone": "resnet18"}
PLACES = {**SMALL, "places": "resnet18"}
OPTIONS = {  # one of each class and of each branch in it, on networks that are quick
    "drf-vgg16": {"objects": "yolo"},
    "vmv-vgg": {**SMALL, "copies": 1},
    "vmv-alexnet": {"copies": 1},
    "mmd-vgg": {},
    "tcl2": {**SMALL, "others": "vgg16"},
    "rnsrap": PLACES,
    "rnirap": PLACES,
    "rnirap3": PLACES,
    "bow2": {"words": 2000},
    "cvae": {"epochs": 150},
    "cvae-vgg": {},
    "bf-fgalif": {"words": 200},
    "cdmr": {"words": 200, "range_words": 100},
    "sbr-vc": {},
    "ophog": {},
    "scmr-ophog": {"neighbours": 2},
    "bof-jesc": {"words": 200},
    "bof-jesc-fv": {"words": 16},
}
LINES = list(OPTIONS)[-7:]


def first_result_is_right(labelled, found):
    return np.mean(
        [Path(f.results[0].path).parent.name == Path(f.query).parent.name for f in found]
    )


def test_every_class_in_the_table_is_tried_here():
    tried = {METHODS[name].where for name in [*OPTIONS, "semantic", "cosine", "drf", "vgg"]}
    assert tried == {listing.where for listing in METHODS.values()}
    assert [method.name for method in sceneseek.methods().methods] == list(METHODS)


@pytest.mark.parametrize("name", OPTIONS)
def test_a_trained_method_finds_its_own_classes(name, labelled, labelled_library, cli, tmp_path):
    sketches = sorted(labelled.queries.glob("*/*"))[::2]
    untrained = cli("search", sketches[0], "--library", labelled_library, "--method", name)
    assert untrained.status == 2 and f"sceneseek train --method {name}" in untrained.err
    model = sceneseek.train(
        **labelled.keywords, method=name, set=OPTIONS[name], out=tmp_path / "m"
    ).model
    found = sceneseek.search(*sketches, library=labelled_library, model=model)
    assert first_result_is_right(labelled, found) >= (0.5 if name in LINES else 0.8)
    for result in found[0].results:
        assert sum(term.value for term in result.explanation.terms) == pytest.approx(result.score)
    if name in LINES:
        Image.new("RGB", (90, 90), "white").save(blank := tmp_path / "blank.png")
        ran = cli(
            "search", blank, sketches[0], "--library", labelled_library, "--model", model, "--json"
        )
        assert (ran.status, len(ran.lines)) == (1, 1) and "blank.png: it is blank" in ran.err


def test_vgg_needs_no_training_and_reads_no_text(labelled, labelled_library, cli, tmp_path):
    scene = next(labelled.targets.glob("castle/*"))
    view = sceneseek.render(scene, out=tmp_path).views[1].path
    best = sceneseek.search(view, library=labelled_library, method="vgg")[0].results[0]
    assert (best.path, best.score) == (str(scene), pytest.approx(0, abs=0.05))
    assert (
        "cannot read a text"
        in cli("search", "a castle", "--library", labelled_library, "--method", "vgg").err
    )


def test_a_backbone_comes_from_a_checkpoint_as_places365_saves_them(
    labelled, labelled_library, tmp_path
):
    network = torchvision.models.resnet18()
    network.load_state_dict(published("resnet18"))
    network.fc = torch.nn.Linear(512, 365)
    state = {f"module.{name}": tensor for name, tensor in network.state_dict().items()}
    torch.save({"epoch": 90, "state_dict": state}, file := tmp_path / "places365.pth.tar")
    np.save(
        attributes := tmp_path / "attributes.npy", np.random.default_rng(0).normal(size=(102, 512))
    )
    options = {**PLACES, "backbone": f"resnet18:{file}", "attributes": attributes, "copies": 0}
    trained = sceneseek.train(
        **labelled.keywords, method="rnirap1", set=options, out=tmp_path / "m"
    )
    assert load_file(trained.model)["weight/queries.0.layers.0.weight"].shape == (200, 102)
    with pytest.raises(sceneseek.SceneSeekError, match="Cannot load the backbone vgg16:"):
        sceneseek.train(
            **labelled.keywords, method="tcl", set={"backbone": f"vgg16:{file}"}, out=tmp_path / "m"
        )


@pytest.mark.parametrize(("name", "stream"), [("drf-vgg16", "scenes"), ("tcl", "0.streams.scenes")])
def test_fine_tuning_changes_the_first_convolution(
    name, stream, labelled, labelled_library, tmp_path
):
    options = {**SMALL, "finetune": True, "epochs": 3, "views": 2, "rate": 0.02}
    model = sceneseek.train(**labelled.keywords, method=name, set=options, out=tmp_path / "m").model
    tuned = load_file(model)[f"weight/{stream}.stream.backbone.body.conv1.weight"]
    assert 0 < abs(tuned - published("resnet18")["conv1.weight"].numpy()).max() < 0.01
    found = sceneseek.search(
        *sorted(labelled.queries.glob("*/*"))[::4], library=labelled_library, model=model
    )
    assert first_result_is_right(labelled, found) > 0.5


@pytest.mark.parametrize(
    ("name", "option", "weight"),
    [
        ("vmv-alexnet", "pretrain_queries", "queries.head.layers.0"),
        ("rnsrap", "photos", "queries.0.layers.0"),
    ],
)
def test_outside_pictures_change_what_is_learnt(name, option, weight, data, labelled, tmp_path):
    def learnt(first):
        for label in ("skyscraper", "windmill"):
            (folder := tmp_path / str(first) / label).mkdir(parents=True)
            for photo in sorted((data / "photos" / label).iterdir())[first : first + 3]:
                (folder / photo.name).symlink_to(photo)
        options = {**OPTIONS[name], option: tmp_path / str(first)}
        model = sceneseek.train(
            **labelled.keywords, method=name, set=options, out=tmp_path / "m"
        ).model
        return load_file(model)[f"weight/{weight}.weight"]

    assert not np.allclose(learnt(0), learnt(3))
