"""From the options that several commands share to the settings that scenes are described with."""

from collections.abc import Sequence
from dataclasses import replace

from ..detection import weights
from ..indexing.finding import absolute
from ..indexing.record import Settings
from ..runtime.errors import InputError
from ..runtime.output import PathLike, listed


def texture_folders(textures: PathLike | Sequence[PathLike]) -> list[str]:
    folders = [absolute(folder) for folder in listed(textures) if folder != "none"]
    if wrong := [folder for folder in folders if not folder.is_dir()]:
        raise InputError(f"{wrong[0]} is not a folder. Check --textures.")
    return [str(folder) for folder in folders]


def settings_for(
    stored: Settings | None, detector: PathLike | None, ignore_names: bool | None, views: str | None
) -> Settings:
    """What is asked for now, else what the library has, else the default."""
    settings = stored or Settings(detector=weights.DEFAULT)
    return replace(
        settings,
        views=views or settings.views,
        detector=weights.usable(weights.chosen(detector, settings.detector)),
        use_names=settings.use_names if ignore_names is None else not ignore_names,
    )
