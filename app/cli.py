"""The `sceneseek` command: parse, call the function of the same name, print."""

import io
import json
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from ..runtime.errors import SceneSeekError, UsageError
from . import printing
from .arguments import parser
from .reports import plain, printable

FAILED, MISUSED, INTERRUPTED = 1, 2, 130
MANY_INPUTS = (
    "search",
    "inspect",
    "train",
    "benchmark",
)  # these go on past an input that cannot be read


def main(arguments: Sequence[str] | None = None) -> int:
    log = logging.getLogger("sceneseek")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = run(arguments)
        sys.stdout.flush()
    except SceneSeekError as error:
        complain(error)
        return MISUSED if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        complain("Interrupted. What was finished is kept.")
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def run(arguments: Sequence[str] | None) -> int:
    options = vars(parser().parse_args(arguments))
    command, inputs, as_json = (
        options.pop("command"),
        options.pop("inputs", []),
        options.pop("json", False),
    )
    ending = options.pop("paths", None)
    errors: list[object] = []
    if command in MANY_INPUTS:
        options["on_error"] = errors.append
    outcome = getattr(import_module(f".{command}", __package__), command)(*inputs, **options)
    for result in outcome if isinstance(outcome, list) else [outcome]:
        if ending:
            print_paths(result, ending)
        elif as_json:
            print(json.dumps(result, default=plain, allow_nan=False))
        else:
            for line in getattr(printing, command)(result):
                print(printable(line))
    report = getattr(outcome, "index", None) if command == "demo" else outcome
    errors += [problem.reason for problem in getattr(report, "failed", [])]
    for problem in getattr(report, "skipped", []) + getattr(report, "warnings", []):
        complain(problem.reason)
    for error in errors:
        complain(error)
    return FAILED if errors else 0


def print_paths(found: Any, ending: str) -> None:
    """As they are, but to a terminal, and a name with a line break must not pass for two."""
    for path in (result.path for result in found.results):
        exact = ending not in path and not sys.stdout.isatty()
        sys.stdout.buffer.write(os.fsencode((path if exact else printable(path)) + ending))
    if found.weak:
        complain(f"Even the best match for {found.query} is weak.")


def complain(message: object) -> None:
    print("sceneseek:", printable(str(message)), file=sys.stderr)
