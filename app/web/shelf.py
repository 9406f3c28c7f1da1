"""What the server holds: the library as it is now, recent uploads, and rendered views."""

import asyncio
import hashlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from io import BytesIO
from typing import Self, TypeVar

import numpy as np
from PIL import Image

from ...drawing.panels import outlined
from ...drawing.views import view_outlines
from ...indexing.collection import Collection
from ...indexing.finding import absolute
from ...indexing.fingerprints import state_of
from ...indexing.gallery import Gallery
from ...indexing.library import FILE
from ...indexing.record import Record
from ...runtime.errors import InputError
from ...runtime.output import PathLike
from ...scenes.camera import Camera, axes_of
from ...scenes.renderer import Renderer
from ..search import open_library

UPLOADS, VIEWS, RENDERERS = 32, 1000, 3  # kept in memory
OUTLINES = 40
Answer = TypeVar("Answer")


class NotFound(InputError):
    pass


def id_of(path: str) -> str:
    """Addresses name a scene by this, so they can name no other file."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Edition:
    """The library at one moment."""

    gallery: Collection

    @cached_property
    def _ids(self) -> np.ndarray:
        return np.fromiter(map(id_of, self.gallery.paths), "S16", len(self.gallery))

    def number(self, scene: str) -> int:
        found = np.flatnonzero(self._ids == scene.encode(errors="replace"))
        if not len(found):
            raise NotFound("The library has no such scene.")
        return int(found[0])

    def locate(self, scene: str) -> tuple[Gallery, int]:
        return self.gallery.locate(self.number(scene))

    def record(self, scene: str) -> Record:
        return Gallery.record(*self.locate(scene))


@dataclass(frozen=True)
class Shot:
    view: int
    turn: float
    tilt: float
    zoom: float
    size: int
    objects: Sequence[int]


class Shelf:
    """One thread searches, since the networks take every core; another draws."""

    def __init__(self, library: PathLike) -> None:
        self.folder = absolute(library)
        self._state: list[object] = []
        self._searching, self._drawing = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._uploads: dict[str, np.ndarray] = {}
        self._renderer = lru_cache(RENDERERS)(self._load)
        self._kept = lru_cache(VIEWS)(self._draw)
        self.current()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pool in (self._searching, self._drawing):
            pool.shutdown(cancel_futures=True)

    def current(self) -> Edition:
        if (state := state_of(self.folder / FILE)) != self._state:
            self._edition, self._state = Edition(open_library(self.folder)), state
        return self._edition

    async def searching(self, work: Callable[[Edition], Answer]) -> Answer:
        return await asyncio.wrap_future(self._searching.submit(lambda: work(self.current())))

    async def drawing(self, work: Callable[[Edition], Answer]) -> Answer:
        return await asyncio.wrap_future(self._drawing.submit(lambda: work(self._edition)))

    def keep(self, picture: np.ndarray) -> str:
        name = hashlib.sha256(picture.tobytes() + bytes(str(picture.shape), "ascii")).hexdigest()[
            :32
        ]
        others = [pair for pair in self._uploads.items() if pair[0] != name]
        self._uploads = dict([*others, (name, picture)][-UPLOADS:])
        return name

    def upload(self, name: str) -> np.ndarray:
        if name not in self._uploads:
            raise NotFound("The server no longer has that picture. Drop it in again.")
        return self._uploads[name]

    def picture(self, scene: str, shot: Shot) -> bytes:
        """A JPEG. Those of a viewer that is being turned are not worth keeping."""
        draw = self._draw if (shot.turn, shot.tilt, shot.zoom) != (0, 0, 1) else self._kept
        return draw(scene, Gallery.stamp(*self._edition.locate(scene)), shot)

    def _load(self, scene: str, stamp: str) -> Renderer:
        return Renderer(Gallery.load(*self._edition.locate(scene)))

    def _draw(self, scene: str, stamp: str, shot: Shot) -> bytes:
        record = self._edition.record(scene)
        if shot.view >= len(record.cameras):
            raise NotFound("The scene has no such view.")
        renderer, found = self._renderer(scene, stamp), record.graph.objects
        view = renderer.view(turned(record.cameras[shot.view], shot), shot.size)
        objects = [(n, found[n].label, found[n]) for n in shot.objects if 0 <= n < len(found)]
        outlines = view_outlines(renderer.scene, view, objects[:OUTLINES])
        return jpeg(outlined(view.pixels, outlines, shot.size))


def turned(camera: Camera, shot: Shot) -> Camera:
    """From inside it looks around; from outside it circles the scene."""
    lowest = -85 if camera.cut is None else 35  # a cutaway must look down
    azimuth = camera.azimuth + shot.turn
    elevation = float(np.clip(camera.elevation + shot.tilt, lowest, 90))
    back, field = camera.axes[2], min(camera.field / shot.zoom, 120 if camera.inside else 65)
    distance = 0 if camera.inside else camera.position @ back
    position = camera.position + distance * (axes_of(azimuth, elevation)[2] - back)
    return replace(camera, position=position, azimuth=azimuth, elevation=elevation, field=field)


def jpeg(picture: Image.Image) -> bytes:
    picture.save(data := BytesIO(), "JPEG", quality=88, subsampling=0)
    return data.getvalue()
