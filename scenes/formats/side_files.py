"""Finding the buffers, materials and textures that a scene file names."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from PIL import Image

from ..pictures import SUFFIXES, open_picture
from ..surfaces import squared_texture
from . import limits

PICTURES = SUFFIXES | {".dds", ".psd", ".tga"}
COMPANIONS = frozenset(
    {".bin", ".buf", ".glbin", ".glbuf", ".mtl", ".usd", ".usda", ".usdc", ".usdz"}
)
TEXTURE_FOLDERS = ["", "textures", "texture", "tex", "maps", "images", "{}", "{}.fbm"]
TEXTURE_FOLDERS += ["../textures", "../texture", "../materials/textures"]
FOR_TEXTURES = re.compile(r"(?<![a-z])(tex(ture)?|map|image|img|material|asset)s?(?![a-z])", re.I)


class SideFiles:
    """A scene's only way to other files, which remembers what it found and what it missed.

    Names are tried as written and then by their last part, in any letter case. Below its own folder
    a scene may reach pictures and its format's companion files; beside it, only pictures in folders
    that are named for textures; and any picture below `textures`, which the user has named.
    """

    def __init__(
        self, scene: Path, textures: Sequence[str] = (), scratch: Path | None = None
    ) -> None:
        self.scene, self.textures = scene, [Path(folder) for folder in textures]
        self.folder, self.scratch = scene.parent.resolve(), scratch or Path()
        self.reach = self.folder  # in an archive, all of it
        self.found: set[Path] = set()
        self.missing: dict[str, list[Path]] = {}  # each name, with where it was looked for
        self.remarks: list[str] = []  # on what else of the file was left out
        self._listings: dict[Path, dict[str, str]] = {}
        self._pictures: dict[str, Image.Image | None] = {}

    def warnings(self) -> list[str]:
        remarks = [f"names {name}, which is missing" for name in self.missing] + self.remarks
        return [f"{self.scene} {remark}." for remark in remarks]

    def locate(self, name: str) -> Path | None:
        looked = []
        for path in self._candidates(name.strip().strip('"').replace("\\", "/")):
            if os.path.isfile(path):  # which, unlike Path's, takes any name
                self.found.add(path)
                limits.check(
                    size := path.stat().st_size, limits.FILE_BYTES, f"bytes in {path.name}"
                )
                limits.allowance.add(size)
                return path
            looked.append(path)
        self.missing[name.strip()] = looked
        return None

    def get(self, name: str) -> bytes:
        if path := self.locate(name):
            return path.read_bytes()
        raise FileNotFoundError(f"its side file {name.strip()} is missing")

    def picture(self, name: str, data: bytes | None = None) -> Image.Image | None:
        """A texture by name, or from the `data` that the scene embeds. None if it cannot be had."""
        if name not in self._pictures:
            source = self.locate(name) if data is None else BytesIO(data)
            self._pictures[name] = self._decoded(name, source) if source else None
        return self._pictures[name]

    def _decoded(self, name: str, source: Path | BytesIO) -> Image.Image | None:
        try:
            with open_picture(source) as image:
                return squared_texture(image)
        except Exception:  # decoders raise anything at all on a damaged file
            self.remarks.append(f"has a texture that cannot be decoded: {name}")
            return None

    def _candidates(self, written: str) -> Iterator[Path]:
        spellings = dict.fromkeys([written, unquote(written.removeprefix("file://"))])
        lasts = dict.fromkeys(PurePosixPath(name).name for name in spellings)
        folders = [folder.format(self.scene.stem) for folder in TEXTURE_FOLDERS]
        names = [*spellings, *(f"{f}/{last}".lstrip("/") for last in lasts for f in folders)]
        usable = (name for name in names if "\0" not in name and not name.startswith("//"))
        yield from filter(self._may_read, map(self._spelt, usable))
        yield from filter(None, (self._elsewhere.get(last.lower()) for last in lasts))

    def _spelt(self, name: str) -> Path:
        """As the folders near the scene spell it. Nothing farther away is touched."""
        path = self.folder
        for part in PurePosixPath(name).parts:
            if path not in self._listings and path.is_relative_to(self.reach.parent):
                names = os.listdir(path) if os.path.isdir(path) and os.access(path, os.R_OK) else []
                self._listings[path] = {n.lower(): n for n in names} | {n: n for n in names}
            known = self._listings.get(path, {})
            path = (
                path.parent
                if part == ".."
                else path / known.get(part, known.get(part.lower(), part))
            )
        return Path(os.path.realpath(path)) if path.is_relative_to(self.reach.parent) else path

    def _may_read(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        if not path.is_relative_to(self.reach.parent):
            return False
        if path.is_relative_to(self.reach):
            hidden = any(part.startswith(".") for part in path.relative_to(self.reach).parts)
            return suffix in PICTURES | COMPANIONS and not hidden
        way = str(path.parent.relative_to(self.reach.parent))
        return suffix in PICTURES and bool(FOR_TEXTURES.search(way))

    @cached_property
    def _elsewhere(self) -> dict[str, Path]:
        files = (file for folder in self.textures[::-1] for file in sorted(folder.rglob("*"))[::-1])
        return {file.name.lower(): file for file in files if file.suffix.lower() in PICTURES}
