"""Every error that a user can cause or cure."""


class SceneSeekError(Exception):
    """The message is one line that names the input, the cause and the way out."""


class UsageError(SceneSeekError):
    """The request itself is wrong, whatever the files hold."""


class InputError(SceneSeekError):
    """A scene, picture or table cannot be used."""


class LibraryError(SceneSeekError):
    """The library is missing, damaged, busy or from a newer version."""


class ModelError(SceneSeekError):
    """A network or WordNet cannot be fetched or loaded."""


def cause(error: BaseException) -> str:
    """Another library's error, shortened to fit inside one of our messages."""
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    lines = text.strip().splitlines()
    return lines[0][:200].rstrip(".") if lines else type(error).__name__
