"""The `render` command."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from ..drawing.panels import save
from ..drawing.views import contact_sheet
from ..indexing.finding import absolute
from ..runtime.errors import UsageError
from ..runtime.output import PathLike
from ..scenes.formats.side_files import SideFiles
from ..scenes.loading import load_scene
from ..scenes.renderer import VIEW_SIDE, Renderer
from ..scenes.rigs import rig_named
from ..scenes.styles import COLOUR, styled
from .reports import warn
from .settings import texture_folders

SIZES = range(32, 2049)


@dataclass(frozen=True)
class RenderedView:
    path: str
    position: list[float]  # the camera's, in the file's world coordinates
    inside: bool


@dataclass(frozen=True)
class Rendering:
    path: str
    views: list[RenderedView]
    sheet: str


def render(
    file: PathLike,
    *,
    out: PathLike,
    views: str = "planned",
    style: str = COLOUR,
    size: int = VIEW_SIDE,
    seed: int = 0,
    up: str | None = None,
    textures: PathLike | Sequence[PathLike] = (),
) -> Rendering:
    """Write a scene's views, and a contact sheet of them, into the folder `out`.

    Seed 0 gives the views that `index` uses; another plans new cameras.
    """
    rig, path, folder = rig_named(views), absolute(file), absolute(out)
    if size not in SIZES or seed < 0:
        raise UsageError(f"--size goes from {SIZES[0]} to {SIZES[-1]}, and --seed from 0 up.")
    side_files = SideFiles(path, texture_folders(textures))
    renderer = Renderer(load_scene(path, side_files, up))
    warn(side_files.warnings())
    rendered, pictures = [], []
    for number, camera in enumerate(rig(renderer, seed).cameras, 1):
        pictures.append(Image.fromarray(styled(renderer, camera, style, size)).convert("RGB"))
        save(pictures[-1], name := folder / f"{path.stem}_view{number:02}.png")
        position = renderer.scene.in_file(camera.position[None])[0].tolist()
        rendered.append(RenderedView(str(name), position, camera.inside))
    titles = [f"{n}: from {'in' if v.inside else 'out'}side" for n, v in enumerate(rendered, 1)]
    save(contact_sheet(pictures, titles), sheet := folder / f"{path.stem}_views.png")
    return Rendering(str(path), rendered, str(sheet))
