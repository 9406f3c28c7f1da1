"""SigLIP2: pictures, regions of pictures and sentences as unit vectors in one space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ..runtime.cache import exported
from ..runtime.device import Network, loaded_once, precision
from ..runtime.engine import ALONE, Engine
from ..runtime.gpu import TorchNetwork, torch_form

MODEL = "google/siglip2-base-patch16-224"
SIDE, PATCH, WIDTH, TEXT_TOKENS = 224, 16, 768, 64
GRID = SIDE // PATCH
EXPORTER = "sceneseek.encoding.export"


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def patches_of(pictures: np.ndarray) -> np.ndarray:
    """(pictures, height, width, 3) to (pictures, patches, 768), row by row."""
    count, height, width, _ = pictures.shape
    cut = pictures.reshape(count, height // PATCH, PATCH, width // PATCH, PATCH, 3)
    return cut.transpose(0, 1, 3, 2, 4, 5).reshape(count, -1, 3 * PATCH * PATCH)


def squared(picture: np.ndarray) -> np.ndarray:
    """Squeeze a picture to the encoder's size, as SigLIP's own preprocessing does."""
    return np.asarray(Image.fromarray(picture).resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def picture_folder(precision: str, engine: Engine) -> Path:
    form = torch_form() if engine.device else precision
    return exported(f"siglip2-pictures-{form}-1", EXPORTER, "pictures", form)


class PictureEncoder:
    def __init__(self, precision: str, engine: Engine) -> None:
        folder = picture_folder(precision, engine)
        self._trunk, self._pooling = (
            TorchNetwork(folder / f"{part}.pt2", engine.device)
            if engine.device
            else Network(folder / f"{part}.xml", engine.streams)
            for part in ("trunk", "pooling")
        )
        self._positions = {GRID: np.load(folder / "positions.npy")}

    def positions(self, grid: int) -> np.ndarray:
        """The position embeddings of a square grid of patches, (grid², 768)."""
        if grid not in self._positions:
            centres = (np.arange(grid) + 0.5) * GRID / grid - 0.5
            blend = np.maximum(0, 1 - abs(centres[:, None] - np.arange(GRID)))
            blend /= blend.sum(axis=1, keepdims=True)
            self._positions[grid] = np.kron(blend, blend).astype(np.float32) @ self._positions[GRID]
        return self._positions[grid]

    def tokens(self, pictures: np.ndarray) -> np.ndarray:
        """Patch tokens (pictures, patches, 768) of square uint8 pictures, 16n pixels wide."""
        return self._trunk(patches_of(pictures), self.positions(pictures.shape[1] // PATCH)[None])

    def pool(self, tokens: np.ndarray, masks: np.ndarray | None = None) -> np.ndarray:
        """Row 0 embeds the whole picture; then one row per mask of (regions, patches) weights."""
        whole = np.ones((1, len(tokens)), np.float32)
        masks = whole if masks is None else np.vstack([whole, masks], dtype=np.float32)
        return unit(self._pooling(tokens, masks))

    def embed(self, picture: np.ndarray) -> np.ndarray:
        """(1, 768) for one picture of any size."""
        return self.pool(self.tokens(squared(picture)[None])[0])


class TextEncoder:
    def __init__(self, precision: str) -> None:
        from sentencepiece import SentencePieceProcessor

        folder = exported(f"siglip2-text-{precision}-1", EXPORTER, "text", precision)
        self._tower = Network(folder / "text.xml")
        self._table = np.load(folder / "tokens.npy", mmap_mode="r")
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / "tokenizer.model"))

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        """(sentences, 768). The model reads the first 63 tokens of each, in lower case."""
        ids = np.full((len(sentences), TEXT_TOKENS), self._tokenizer.pad_id())
        for row, sentence in zip(ids, sentences, strict=True):
            pieces = self._tokenizer.encode(sentence.lower())[: TEXT_TOKENS - 1]
            row[: len(pieces) + 1] = [*pieces, self._tokenizer.eos_id()]
        batches = np.array_split(ids, -(-len(ids) // 8))
        return unit(np.vstack([self._tower(self._table[b].astype(np.float32)) for b in batches]))


_picture_encoder = loaded_once(PictureEncoder)
_text_encoder = loaded_once(TextEncoder)


def picture_encoder(engine: Engine = ALONE) -> PictureEncoder:
    """The process's encoder, in the precision that suits this CPU."""
    return _picture_encoder(precision(), engine)


def text_encoder() -> TextEncoder:
    return _text_encoder(precision())
