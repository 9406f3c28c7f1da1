"""Export SigLIP2: `python -m sceneseek.encoding.export FOLDER PART FORM`.

The form is a precision, for OpenVINO, or a release of torch, for a GPU.

The picture tower is cut in two. Its trunk takes patches with their position embeddings, so any
grid of patches goes through one graph. Its pooling head takes masks, so one pass through the
trunk serves the whole picture and every region of it.
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..runtime.privacy import silence_telemetry
from .encoder import MODEL, PATCH, TEXT_TOKENS, WIDTH


class Trunk(torch.nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        convolution = tower.embeddings.patch_embedding
        self.project = torch.nn.Linear(3 * PATCH * PATCH, WIDTH)
        self.project.weight.data = convolution.weight.data.permute(0, 2, 3, 1).reshape(WIDTH, -1)
        self.project.bias.data = convolution.bias.data
        self.layers, self.norm = tower.encoder.layers, tower.post_layernorm

    def forward(self, patches: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
        tokens = self.project(patches.float() / 127.5 - 1) + positions
        for layer in self.layers:
            tokens = layer(tokens, None)
        return self.norm(tokens)


class MaskedPooling(torch.nn.Module):
    """SigLIP's attention pooling, with each patch's attention multiplied by a mask."""

    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.head = tower.head
        attention = self.head.attention
        self.heads = attention.num_heads
        weights, biases = attention.in_proj_weight.data.chunk(3), attention.in_proj_bias.chunk(3)
        probe = (self.head.probe[0, 0] @ weights[0].T + biases[0]).view(self.heads, -1, 1)
        # The probe is constant, so it folds into the keys; their bias cancels in the softmax.
        keys = (probe * weights[1].view(self.heads, -1, WIDTH)).sum(1) / probe.shape[1] ** 0.5
        self.keys = torch.nn.Parameter(keys.T.contiguous())
        self.values = torch.nn.Linear(WIDTH, WIDTH)
        self.values.weight.data, self.values.bias.data = weights[2], biases[2].data

    def forward(self, tokens: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        logits = (tokens @ self.keys).T[:, None, :] + torch.log(masks + 1e-30)
        values = self.values(tokens).view(-1, self.heads, WIDTH // self.heads).transpose(0, 1)
        pooled = (logits.softmax(-1) @ values).transpose(0, 1).reshape(-1, WIDTH)
        pooled = self.head.attention.out_proj(pooled)
        return pooled + self.head.mlp(self.head.layernorm(pooled))


class TextTower(torch.nn.Module):
    """Takes token embeddings: the 256,000-row table stays outside, memory-mapped."""

    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.positions = tower.embeddings.position_embedding.weight
        self.layers, self.norm, self.head = tower.encoder.layers, tower.final_layer_norm, tower.head

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        tokens = tokens + self.positions
        for layer in self.layers:
            tokens = layer(tokens, None)
        return self.head(self.norm(tokens[:, -1]))


def save(
    module: torch.nn.Module, stem: Path, form: str, *inputs: tuple[list[int], torch.dtype]
) -> None:
    """Trace a module. Each input is a shape, with -1 for a free size, and a type.

    int8 is for the weights alone. Fixed scales for the activations cost .04 of photo AP.
    """
    example = tuple(torch.ones([max(n, 3) for n in shape], dtype=kind) for shape, kind in inputs)
    if form.startswith("torch"):
        any_size = torch.export.Dim.AUTO
        free = [{axis: any_size for axis, n in enumerate(shape) if n < 0} for shape, _ in inputs]
        program = torch.export.export(module.eval(), example, dynamic_shapes=free)
        torch.export.save(program, stem.with_suffix(".pt2"))
        return
    import nncf
    import openvino

    shapes = [shape for shape, _ in inputs]
    model = openvino.convert_model(module.eval(), example_input=example, input=shapes)
    if form == "int8":
        model = nncf.compress_weights(model, mode=nncf.CompressWeightsMode.INT8_SYM)
    openvino.save_model(model, stem.with_suffix(".xml"), compress_to_fp16=False)


def export_pictures(folder: Path, form: str) -> None:
    from transformers import SiglipVisionModel

    tower = SiglipVisionModel.from_pretrained(MODEL)
    positions = tower.embeddings.position_embedding.weight.data.numpy()
    np.save(folder / "positions.npy", positions)
    patches, tokens = ([-1, -1, 3 * PATCH * PATCH], torch.uint8), ([-1, -1, WIDTH], torch.float32)
    save(Trunk(tower), folder / "trunk", form, patches, tokens)
    pooled = ([-1, WIDTH], torch.float32), ([-1, -1], torch.float32)
    save(MaskedPooling(tower), folder / "pooling", form.replace("int8", "float32"), *pooled)


def export_text(folder: Path, form: str) -> None:
    from huggingface_hub import hf_hub_download
    from transformers import SiglipTextModel

    tower = SiglipTextModel.from_pretrained(MODEL)
    np.save(folder / "tokens.npy", tower.embeddings.token_embedding.weight.data.half().numpy())
    shutil.copyfile(hf_hub_download(MODEL, "tokenizer.model"), folder / "tokenizer.model")
    save(TextTower(tower), folder / "text", form, ([-1, TEXT_TOKENS, WIDTH], torch.float32))


if __name__ == "__main__":
    silence_telemetry()
    with torch.no_grad():
        export = {"pictures": export_pictures, "text": export_text}[sys.argv[2]]
        export(Path(sys.argv[1]), sys.argv[3])
