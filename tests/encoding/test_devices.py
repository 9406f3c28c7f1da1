"""The code for a GPU. Without one, torch's other devices stand in for it.

`lazy` computes on the CPU, but refuses to mix with the CPU's tensors, as CUDA does. `meta` computes
nothing, and shows whether an export has the CPU written into it.
"""

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import sceneseek
from sceneseek.detection.weights import export_folder
from sceneseek.detection.yolo import yolo
from sceneseek.encoding.backbones import Backbone
from sceneseek.encoding.encoder import picture_folder
from sceneseek.runtime.engine import Engine
from sceneseek.runtime.gpu import SETTING, TorchNetwork

TORCH = "cuda" if torch.cuda.is_available() else "cpu:0"
SMALL = {"backbone": "resnet18", "epochs": 2, "copies": 0}
METHODS = {
    "drf": {"epochs": 2},
    "tcl": {**SMALL, "views": 2},
}


@pytest.fixture(scope="module")
def other_device():
    if TORCH == "cuda":
        return TORCH
    from torch._lazy import ts_backend

    ts_backend.init()
    return "lazy"


def on_meta(file, *inputs):
    return TorchNetwork(file, "meta").module(*(tensor.to("meta") for tensor in inputs)).shape


def test_the_encoder_in_torch_sees_what_openvino_sees(demo, gallery, scenes, tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, TORCH)
    sceneseek.index(scenes({"a.glb": "bedroom"}), library=tmp_path / "lib", ignore_names=True)
    ours = sceneseek.open_library(tmp_path / "lib").record(0)
    theirs = gallery.record(gallery.number_of(str(demo / "scenes/bedroom.glb")))
    assert 0.995 < (ours.embeddings * theirs.embeddings).sum(axis=1).min() < 1.001
    assert {"bed", "desk"} <= {found.label for found in ours.graph.objects}
    folder, tokens = picture_folder("", Engine(1, TORCH)), torch.ones(1, 36, 768)
    assert on_meta(folder / "trunk.pt2", tokens.byte(), tokens) == tokens.shape
    assert on_meta(folder / "pooling.pt2", tokens[0], torch.ones(2, 36)) == (2, 768)


def test_yolo_in_torch_computes_what_openvino_does(untrained_yolo):
    canvas = np.random.default_rng(0).integers(256, size=(1, 640, 640, 3), dtype=np.uint8)
    ours, theirs = (yolo(untrained_yolo, Engine(1, at)) for at in (TORCH, None))
    assert np.allclose(ours._network(canvas), theirs._network(canvas), rtol=0.01, atol=1e-3)
    assert list(ours.names) == list(theirs.names)
    file = export_folder(untrained_yolo, TORCH) / "model.pt2"
    assert on_meta(file, torch.ones(1, 3, 640, 640)) == (1, 84, 8400)


@pytest.mark.parametrize("name", METHODS)
def test_training_keeps_every_tensor_on_the_device(
    name, other_device, labelled, tmp_path, monkeypatch
):
    def learnt():
        sceneseek.train(**labelled.keywords, method=name, set=METHODS[name], out=tmp_path / "m")
        return load_file(tmp_path / "m")

    monkeypatch.setenv(SETTING, "cpu")
    on_cpu = learnt()
    monkeypatch.setenv(SETTING, other_device)
    there = learnt()
    assert there.keys() == on_cpu.keys()
    assert all(np.allclose(there[key], on_cpu[key], atol=0.02) for key in there)


def test_a_backbone_runs_on_the_device(other_device, monkeypatch):
    pictures = [np.random.default_rng(0).integers(256, size=(50, 70, 3), dtype=np.uint8)]
    features = []
    for setting in ("cpu", other_device):
        monkeypatch.setenv(SETTING, setting)
        features.append(Backbone("resnet18").to(setting).features(pictures))
    assert np.allclose(*features, atol=0.02)


def test_a_device_that_cannot_be_used_is_named(cli, demo, monkeypatch):
    monkeypatch.setenv(SETTING, "cuda:99")
    ran = cli("search", demo / "sketch.png", "--library", demo / "library")
    assert (ran.status, ran.err.count("\n")) == (2, 1) and "'cuda:99'" in ran.err
    assert cli("search", "a castle", "--library", demo / "library").status == 0
