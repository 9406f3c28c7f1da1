"""One scene to one record: render, encode, detect, name and relate."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from ..detection.detections import NOTHING, Detections
from ..detection.naming import Sightings, name_things, shows_more
from ..detection.terrain import name_terrain
from ..detection.things import find_things
from ..detection.weights import NONE, export_folder
from ..detection.wholes import wholes
from ..detection.yolo import yolo
from ..encoding.encoder import WIDTH, PictureEncoder, picture_encoder, picture_folder, squared
from ..encoding.prototypes import Prototypes
from ..runtime.device import precision
from ..runtime.engine import ALONE, Engine
from ..runtime.errors import InputError, SceneSeekError, cause
from ..scenes.formats.side_files import SideFiles
from ..scenes.loading import load_scene
from ..scenes.renderer import Renderer
from ..scenes.rigs import rig_named
from ..scenes.scene import Scene
from ..semantic.graph import SceneGraph
from ..semantic.relations import relations_of
from ..semantic.vote import classify_views, is_decided
from .record import Record, Settings

INDOORS = 0.3


class Describer:
    """Safe to call from the engine's threads at once. The networks load on first use."""

    def __init__(self, settings: Settings, prototypes: Prototypes, engine: Engine = ALONE) -> None:
        self.settings, self.prototypes, self.engine = settings, prototypes, engine
        self._rig = rig_named(settings.views)
        self.lexicon = prototypes.lexicon if settings.use_names else None

    @property
    def encoder(self) -> PictureEncoder:
        return picture_encoder(self.engine)

    def prepare(self) -> None:
        """Exports the networks, without loading them."""
        picture_folder(precision(), self.engine)
        if self.settings.detector != NONE:
            export_folder(self.settings.detector, self.engine.device)

    def detect(self, pictures: list[np.ndarray]) -> list[Detections]:
        if self.settings.detector == NONE:
            return [NOTHING] * len(pictures)
        return yolo(self.settings.detector, self.engine).detect_views(pictures)

    def examine(
        self, path: Path, side_files: SideFiles | None = None, up: str | None = None
    ) -> tuple[Sightings, Record]:
        """Whatever is wrong with the file, the error is an `InputError`."""
        scene = load_scene(path, side_files or SideFiles(path, self.settings.textures), up)
        try:
            seen = self.look(scene)
            return seen, self.describe(seen)
        except SceneSeekError:
            raise
        except Exception as error:  # one odd scene must not cost the rest of the run
            raise InputError(f"Cannot describe the scene {path}: {cause(error)}.") from error

    def look(self, scene: Scene) -> Sightings:
        renderer = Renderer(scene)
        plan = self._rig(renderer, 0)
        things_at = cache(partial(find_things, scene))
        views, tokens, embeddings = [], [], np.empty((0, WIDTH), np.float32)
        for number, camera in enumerate(plan.cameras, 1):
            views.append(renderer.view(camera))
            tokens.append(self.encoder.tokens(squared(views[-1].pixels)[None])[0])
            embeddings = np.vstack([embeddings, self.encoder.pool(tokens[-1])])
            height, left = plan.room_height, plan.cameras[number:]
            if height is None and self.prototypes.outdoors(embeddings) < INDOORS:
                height = plan.wall_height
            # In a room every view helps to name the objects, and a published rig is kept whole.
            if (
                left
                and height is None
                and self.settings.views == Settings.views
                and is_decided(classify_views(embeddings, self.prototypes), len(left))
                and not shows_more(renderer, things_at(height), views, left)
            ):
                break
        detections = self.detect([view.pixels for view in views])
        return Sightings(renderer, height, views, tokens, embeddings, detections, things_at(height))

    def describe(self, seen: Sightings) -> Record:
        scene = seen.renderer.scene
        objects = name_things(seen, self.encoder, self.prototypes, self.lexicon)
        if seen.room_height is None:
            objects += name_terrain(seen, self.encoder, self.prototypes)
        objects = wholes(objects, self.prototypes.vocabulary, seen.room_height is not None)
        relations = relations_of(objects, seen.things.storey, self.prototypes.vocabulary)
        objects = [replace(found, box=scene.in_file(found.box), front=None) for found in objects]
        cameras = [view.camera for view in seen.views]
        return Record(len(scene.faces), cameras, seen.embeddings, SceneGraph(objects, relations))
