"""The pictures of a target: rendered once and cached, or read from its folder of views."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..scenes.pictures import read_picture, view_files
from .store import Store

if TYPE_CHECKING:
    from ..scenes.scene import Scene

KIND = "views 1"  # raise the number when cached views should be rendered again


def views_of(
    path: str, stamp: str, load: Callable[[], "Scene"], store: Store, rig: str
) -> list[np.ndarray]:
    """`rig` may end in a style, as in `geodesic/depth`. A folder of views ignores both."""
    if Path(path).is_dir():
        return [read_picture(file) for file in view_files(Path(path))]
    import cv2  # with the renderer, too slow to import for a search that needs no view

    from ..scenes.renderer import Renderer
    from ..scenes.rigs import cameras_of
    from ..scenes.styles import COLOUR, styled

    if (png := store.get(f"{KIND} {rig}", path, stamp)) is not None:
        strip = np.asarray(cv2.imdecode(png, cv2.IMREAD_UNCHANGED))
        return np.split(strip, len(strip) // strip.shape[1])
    renderer = Renderer(load())
    cameras, _, style = rig.partition("/")
    views = [styled(renderer, camera, style or COLOUR) for camera in cameras_of(cameras, renderer)]
    store.put(f"{KIND} {rig}", path, stamp, cv2.imencode(".png", np.vstack(views))[1])
    return views
