"""Zip files: downloads, KMZ and USDZ. An archive is one scene."""

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from . import READERS, UNREAD, NoScene, NotRead, limits
from .mesh import Contents
from .reading import read_file
from .side_files import COMPANIONS, PICTURES, SideFiles

NESTED = ".zip"  # Sketchfab's downloads hold another


def read(path: Path, side_files: SideFiles) -> Contents:
    folder = side_files.scratch / "unpacked"
    files = list(unpacked(path, folder, [0, 0], 1))
    scenes = [file for file in files if file.suffix.lower() in READERS]
    if not scenes:
        if unread := next((file for file in files if file.suffix.lower() in UNREAD), None):
            raise NotRead(f"it holds {unread.name}, in a format that cannot be read")
        raise NoScene("it holds no scene")
    formats = list(READERS)
    if path.suffix.lower() != ".usdz":  # there, the first is the scene and the rest are its parts
        scenes.sort(key=lambda file: (formats.index(file.suffix.lower()), -file.stat().st_size))
    (scratch := side_files.scratch / "inner").mkdir()
    inner = SideFiles(scenes[0], [str(folder), *map(str, side_files.textures)], scratch)
    inner.reach = folder.resolve()
    contents = read_file(scenes[0], inner)
    side_files.found |= {file for file in inner.found if not file.is_relative_to(inner.reach)}
    side_files.missing |= {name: [path / PurePosixPath(name).name] for name in inner.missing}
    side_files.remarks += inner.remarks
    taken = {file.stem for file in (scenes[0], *inner.found)}
    if others := [file.name for file in scenes if file.stem not in taken]:
        more = f" and {len(others) - 1} more" * bool(others[1:])
        side_files.remarks.append(
            f"was read as {scenes[0].name}. Unzip it to index {others[0]}{more} too"
        )
    return contents


def unpacked(path: Path, folder: Path, totals: list[int], depth: int) -> Iterator[Path]:
    """Only what a scene may need. `totals` has the files and bytes of all the levels so far."""
    limits.check(depth, limits.ARCHIVE_NESTING, "levels of archives")
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if is_needed(member)]
        if not any(suffix_of(member) in READERS for member in members):
            yield from (Path(member.filename) for member in members)  # named, but not unpacked
            if depth == 1:
                return
        totals[0] += len(members)
        totals[1] += (size := sum(member.file_size for member in members))
        limits.check(totals[0], limits.ARCHIVE_FILES, "files inside")
        limits.check(totals[1], limits.FILE_BYTES, "bytes when unpacked")
        limits.allowance.add(size // 10)
        for member in members:
            if member.flag_bits & 1:
                raise NotRead("it needs a password. Unzip it first")
            member.filename = member.filename.replace("\\", "/")
            file = Path(archive.extract(member, folder))
            if suffix_of(member) == NESTED:
                yield from unpacked(file, file.with_name(f"{file.name}.d"), totals, depth + 1)
            else:
                yield file


def suffix_of(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename).suffix.lower()


def is_needed(member: zipfile.ZipInfo) -> bool:
    junk = "__MACOSX" in member.filename or PurePosixPath(member.filename).name.startswith("._")
    wanted = suffix_of(member) in {*READERS, *UNREAD, *PICTURES, *COMPANIONS}
    return wanted and not junk and not member.is_dir()
