"""The convolutional networks that the published methods are built on."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file

from ..runtime.device import has_bfloat16, loaded_once
from ..runtime.errors import ModelError, cause
from ..runtime.gpu import on_device, torch_device
from ..runtime.privacy import silence_telemetry

SIDE = 224
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's; Places365 uses them
PUBLISHED = {  # where the ImageNet weights of each architecture are
    "vgg16": "timm/vgg16.tv_in1k",
    "vgg11_bn": "timm/vgg11_bn.tv_in1k",
    "resnet18": "timm/resnet18.a1_in1k",
    "resnet50": "timm/resnet50.a1_in1k",
    "resnet101": "timm/resnet101.a1_in1k",
    "alexnet": "torchvision",
}
# timm keeps VGG's dense layers as convolutions, which take ten times as long on one picture.
TIMM_LAYERS = {
    "pre_logits.fc1": "classifier.0",
    "pre_logits.fc2": "classifier.3",
    "head.fc": "classifier.6",
}
State = dict[str, torch.Tensor]


class Backbone(torch.nn.Module):
    """From uint8 pictures to the last hidden layer: fc7, or a ResNet's pooled features."""

    def __init__(self, name: str) -> None:
        """`name` is an architecture, or `architecture:FILE` in torchvision's layout."""
        super().__init__()
        architecture, _, file = name.partition(":")
        if architecture not in PUBLISHED:
            raise ModelError(f"Unknown backbone {name!r}. Use one of: {', '.join(PUBLISHED)}.")
        try:
            state = from_file(Path(file).expanduser()) if file else published(architecture)
            self.body, self.classifier = cut(architecture, state)
        except Exception as error:
            raise ModelError(
                f"Cannot load the backbone {name}: {cause(error)}. "
                f'Give a file of its weights as "{architecture}:FILE".'
            ) from error
        self.width = int(self.classifier.in_features)
        self.eval()

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        scaled = (on_device(pictures) / 255 - on_device(MEAN)) / on_device(DEVIATION)
        return self.body(scaled.permute(0, 3, 1, 2).to(self.classifier.weight.dtype)).float()

    def features(self, pictures: list[np.ndarray]) -> np.ndarray:
        with torch.no_grad():
            return self(batch_of(pictures)).cpu().numpy()


def batch_of(pictures: list[np.ndarray]) -> torch.Tensor:
    resized = [Image.fromarray(p).resize((SIDE, SIDE), Image.Resampling.BILINEAR) for p in pictures]
    return torch.from_numpy(np.array(resized))


def cut(architecture: str, state: State) -> tuple[Any, Any]:
    """The network without its last layer, and that layer."""
    from torchvision import models  # which takes seconds

    last = "fc" if "fc.bias" in state else "classifier.6"
    with torch.device("meta"):  # spares drawing random weights
        network = models.get_model(architecture, num_classes=len(state[f"{last}.bias"]))
    network.load_state_dict(state, assign=True)
    classifier = network.get_submodule(last)
    network.set_submodule(last, torch.nn.Identity())
    return network, classifier


def published(architecture: str) -> State:
    if architecture == "alexnet":
        from torchvision.models import AlexNet_Weights

        return dict(AlexNet_Weights.DEFAULT.get_state_dict(progress=False))
    silence_telemetry()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    name = PUBLISHED[architecture], "model.safetensors"
    cached = try_to_load_from_cache(*name)  # a download asks the hub even for what it has
    state = load_file(cached if isinstance(cached, str) else hf_hub_download(*name))
    for theirs, ours in TIMM_LAYERS.items():
        if f"{theirs}.bias" in state:
            state[f"{ours}.weight"] = state.pop(f"{theirs}.weight").flatten(1)
            state[f"{ours}.bias"] = state.pop(f"{theirs}.bias")
    return state


def from_file(path: Path) -> State:
    """A state dict, or a checkpoint that holds one as Places365's do. No code in it is run."""
    if path.suffix == ".safetensors":
        return load_file(path)
    saved = torch.load(path, "cpu", weights_only=True)
    return {k.replace("module.", ""): v for k, v in saved.get("state_dict", saved).items()}


@loaded_once
def frozen(name: str) -> Backbone:
    """For features alone. bfloat16 halves the time where the CPU has it."""
    network: Any = Backbone(name).requires_grad_(False)
    if torch_device() != "cpu":
        return network.to(torch_device())
    kind = torch.bfloat16 if has_bfloat16() else torch.float32
    return network.to(kind, memory_format=torch.channels_last)
