"""Finding the buffers, materials and textures that a scene file names."""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote

TEXTURE_FOLDERS = ("", "textures", "../textures")
PICTURES = frozenset({".bmp", ".dds", ".gif", ".jpeg", ".jpg", ".png", ".tga", ".tif", ".webp"})


class SideFiles:
    """A resolver for trimesh, which remembers what it found and what it missed.

    Names are tried as written and then by their last part, in any letter case. A scene may reach
    anything below its own folder, but from sibling folders only pictures.
    """

    def __init__(self, scene: Path) -> None:
        self.folder = scene.parent.resolve()
        self.found: set[Path] = set()
        self.missing: dict[str, list[Path]] = {}  # each name, with where it was looked for

    def get(self, name: str) -> bytes:
        written = name.strip().strip('"').replace("\\", "/")
        spellings = dict.fromkeys([written, unquote(written)])
        last = PurePosixPath(written).name
        tried = [*spellings, *(f"{folder}/{last}".lstrip("/") for folder in TEXTURE_FOLDERS)]
        allowed = [path for path in map(self._locate, tried) if self._may_read(path)]
        for path in allowed:
            if path.is_file():
                self.found.add(path)
                return path.read_bytes()
        self.missing[name.strip()] = allowed
        raise FileNotFoundError(f"its side file {name.strip()} is missing")

    __getitem__ = get

    def _locate(self, name: str) -> Path:
        path = self.folder
        for part in PurePosixPath(name).parts:
            if not (path / part).exists() and path.is_dir() and self._may_list(path):
                alike = (entry.name for entry in path.iterdir())
                part = next((other for other in alike if other.lower() == part.lower()), part)
            path = path / part
        return path.resolve()

    def _may_list(self, folder: Path) -> bool:
        return folder.resolve().is_relative_to(self.folder.parent)

    def _may_read(self, path: Path) -> bool:
        return path.is_relative_to(self.folder) or (
            path.suffix.lower() in PICTURES
            and path.parent.parent.is_relative_to(self.folder.parent)
        )
