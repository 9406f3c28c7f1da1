"""What `train` and `benchmark` share: choosing methods, and reading the labelled files."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from inspect import getfile
from pathlib import Path

from ..experiments.corpus import Corpus, load_corpus
from ..experiments.datasets import Item
from ..indexing.finding import absolute
from ..indexing.fingerprints import state_of
from ..indexing.record import Settings
from ..indexing.updating import recipe_of
from ..ontology.own_words import read_vocabulary
from ..retrieval.method import Method
from ..retrieval.methods import listed_name, method_named
from ..retrieval.options import options_of
from ..runtime.digest import digest
from ..runtime.errors import InputError, UsageError
from ..runtime.output import PathLike
from ..scenes.rigs import rig_named
from .reports import OnError
from .settings import settings_for

CACHE = "sceneseek-cache"
NAME_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-_")
Methods = str | Sequence[str | Method]
Changes = Mapping[str, object] | Sequence[str]


def named_pairs(given: Mapping[str, object] | Sequence[str], form: str) -> dict[str, object]:
    """From a mapping, or from texts like `name=value`."""
    if isinstance(given, Mapping):
        return dict(given)
    texts = [given] if isinstance(given, str) else given
    if wrong := [text for text in texts if "=" not in text]:
        raise UsageError(f"Write {wrong[0]!r} as {form}.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}


def checked_name(name: str, taken: Iterable[str]) -> str:
    """It will name files and stand in tables."""
    if not name[:1].isalnum() or not NAME_LETTERS.issuperset(name.lower()):
        raise UsageError(f"The name {name!r} may hold only letters, digits, - and _.")
    if name.lower() in map(str.lower, taken):
        raise UsageError(f"The name {name} is taken. Give another, as in other={name}.")
    return name


def methods_in(methods: Methods) -> list[tuple[str, str | Method]]:
    """Each with its name. They may be joined by commas, and `name=method` renames one."""
    if isinstance(methods, str):
        methods = [name.strip() for name in methods.split(",") if name.strip()]
    pairs: list[tuple[str, str | Method]] = []
    for method in methods:
        name, _, renamed = method.partition("=") if isinstance(method, str) else ("", "", "")
        pairs.append((name.strip(), renamed.strip()) if renamed else (listed_name(method), method))
    return pairs


def chosen_methods(
    methods: Methods, changes: Changes, budget: str, taken: Iterable[str] = ()
) -> dict[str, tuple[str | Method, Method]]:
    """By name, each as it was asked for and with its options set."""
    asked: dict[str, str | Method] = {}
    for name, method in methods_in(methods):
        asked[checked_name(name, [*asked, *taken])] = method
    options: dict[str, dict[str, object]] = {name: {} for name in asked}
    for key, value in named_pairs(changes, "method.option=value").items():
        name, _, option = key.rpartition(".")
        name = name or (next(iter(asked)) if len(asked) == 1 else "")
        if name not in asked:
            raise UsageError(f"--set {key} names none of the methods: {', '.join(asked)}.")
        options[name][option] = value
    return {name: (m, method_named(m, options[name], budget)) for name, m in asked.items()}


def cache_for(cache: PathLike | None, out: Path, inputs: Iterable[Path]) -> Path:
    """Beside the output. It may lie among the inputs only under a hidden name."""
    if cache:
        return absolute(cache)
    if out == Path.cwd():
        return out / CACHE
    hidden = any(out.is_relative_to(folder) for folder in inputs)
    return out.with_name("." * hidden + CACHE)


def corpus_of(
    queries: Sequence[Item],
    targets: Sequence[Item],
    cache: Path,
    detector: PathLike | None,
    views: str | None,
    vocabulary: PathLike | None,
    on_error: OnError,
) -> Corpus:
    """File and node names are ignored, for they would give the labels away."""

    def failed(error: InputError) -> None:
        if on_error is None:
            raise error
        on_error(error)

    rig_named(views or Settings.views)
    entries = read_vocabulary(absolute(vocabulary)) if vocabulary else []
    settings = settings_for(None, detector, True, views)
    return load_corpus(queries, targets, settings, entries, cache, failed)


def progress_folder(cache: Path, method: Method, corpus: Corpus, *plan: object) -> Path:
    """For one run's checkpoints: any change to its data, options or code names another folder."""
    examples = [(e.path, e.stamp, e.label, e.group) for e in (*corpus.queries, *corpus.targets)]
    words, kind = corpus.gallery.vocabulary, type(method)
    code = kind.__name__, state_of(getfile(kind.terms)), state_of(getfile(kind.train))
    setting = recipe_of(corpus.gallery.settings, words), words.own, corpus.classes
    key = digest(version("sceneseek"), code, options_of(method), examples, setting, plan)
    return cache / "unfinished" / key
