"""`record.json`: the seeds, versions and settings of a benchmark, from which it can be repeated."""

import json
import logging
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..experiments.corpus import Corpus
from ..indexing.finding import absolute
from ..retrieval.method import Method
from ..retrieval.methods import METHODS, is_own, listed_name
from ..retrieval.options import options_of
from ..runtime.device import cores, cpu_name, precision
from ..runtime.digest import digest
from ..runtime.errors import InputError, UsageError, cause
from ..runtime.output import write_text
from ..runtime.text import read_text
from .benchmark_tables import MethodResult
from .experimenting import methods_in, named_pairs
from .reports import plain

PACKAGES = ("sceneseek", "numpy", "openvino", "torch", "torchvision", "scipy", "trimesh", "pillow")
PLAN = {
    "queries": str,
    "targets": str,
    "methods": list,
    "set": dict,
    "ranks": dict,
    "seed": int,
    "folds": int,
    "shots": int | None,
    "shuffle_labels": bool,
    "detector": str,
    "views": str,
    "vocabulary": str | None,
}
log = logging.getLogger(__name__)


def write_record(
    out: Path,
    plan: Mapping[str, Any],
    chosen: Mapping[str, tuple[str | Method, Method]],
    corpus: Corpus,
    results: Sequence[MethodResult],
    earlier: Mapping[str, Any],
) -> None:
    """Every option is written out, so a change of defaults does not change the repeat."""
    items, settings = (*corpus.query_items, *corpus.target_items), corpus.gallery.settings
    options = {name: options_of(method) for name, (_, method) in chosen.items()}
    sizes = [item.path.is_file() and item.path.stat().st_size for item in items]
    groups = corpus.targets.groups.tolist()
    record = {
        "plan": {
            **plan,
            "methods": [f"{name}={spelt(asked)}" for name, (asked, _) in chosen.items()],
            "set": {f"{name}.{k}": v for name, own in options.items() for k, v in own.items()},
            "detector": settings.detector,
            "views": settings.views,
        },
        "data": digest([(i.id, i.label, i.part) for i in items], sizes, groups),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "machine": {"cpu": cpu_name(), "cores": cores(), "precision": precision()},
        "results": results,
    }
    write_text(out / "record.json", [json.dumps(record, default=plain, indent=1)])
    for part in ("data", "versions", "machine"):
        if earlier.get(part, record[part]) != record[part]:
            log.warning("Not the same %s as in the recorded run: the figures may differ.", part)


def spelt(method: str | Method) -> str:
    if isinstance(method, str) and is_own(method):
        file, _, kind = method.rpartition(":")
        return f"{absolute(file)}:{kind}"
    return listed_name(method)


def recorded_run(path: Path, given: dict[str, Any]) -> dict[str, Any]:
    """A record runs no code by itself. Its options go into `given`, below those that are there."""
    try:
        record = json.loads(read_text(path / "record.json" if path.is_dir() else path))
        plan = record["plan"] = {key: record["plan"][key] for key in PLAN}
        if wrong := [key for key, kind in PLAN.items() if not isinstance(plan[key], kind)]:
            raise ValueError(f"its {wrong[0]} cannot be read")
        own = [m for m in plan["methods"] if m.partition("=")[2] not in METHODS]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a benchmark's record: {cause(error)}.") from None
    if own and "methods" not in given:
        methods = ",".join(plan["methods"])
        raise UsageError(f"The record runs code of its own. To allow it, add --methods {methods}")
    names = {name for name, _ in methods_in(given.get("methods", plan["methods"]))}
    kept = {key: value for key, value in plan["set"].items() if key.partition(".")[0] in names}
    given["set"] = kept | named_pairs(given.get("set", ()), "method.option=value")
    return record
