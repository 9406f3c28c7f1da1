"""The `methods` command."""

from dataclasses import dataclass
from typing import Any

from ..retrieval.methods import METHODS, method_named, short_name
from ..retrieval.options import options_of


@dataclass(frozen=True)
class ListedMethod:
    name: str
    summary: str
    trained: bool
    backbone: str
    rig: str
    options: dict[str, Any]
    paper_budget: dict[str, Any]  # the options that it changes


@dataclass(frozen=True)
class MethodTable:
    methods: list[ListedMethod]


def methods(*names: str) -> MethodTable:
    """The retrieval methods with their options: all of the table's, or those named."""
    rows = []
    for name in names or METHODS:
        method, paper = method_named(name), options_of(method_named(name, budget="paper"))
        options = options_of(method)
        rows.append(
            ListedMethod(
                short_name(name),
                METHODS[name].summary if name in METHODS else "",
                method.needs_training,
                method.networks,
                method.cameras or "library's",
                options,
                {key: value for key, value in paper.items() if value != options[key]},
            )
        )
    return MethodTable(rows)
