"""A method's options: its dataclass fields, set from text or from stored values."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from ..runtime.errors import UsageError

# The two numbers are the least and the greatest value allowed.
Count = Annotated[int, 1, 10**9]
Whole = Annotated[int, 0, 10**9]
Words = Annotated[int, 1, 65_000]
Damping = Annotated[float, 0, 0.999]
Share = Annotated[float, 0, 1]
Positive = Annotated[float, 1e-12, 1e12]
Weight = Annotated[float, 0, 1e12]
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
Configured = TypeVar("Configured")


def options_of(method: object) -> dict[str, Any]:
    """The field `lambda_` is the option `lambda`."""
    own = fields(method) if is_dataclass(method) else ()
    return {field.name.rstrip("_"): getattr(method, field.name) for field in own}


def configured(method: Configured, name: str, options: Mapping[str, object]) -> Configured:
    known, types = options_of(method), get_type_hints(type(method), include_extras=True)
    changes = {}
    for key, value in options.items():
        if (key := key.replace("-", "_").rstrip("_")) not in known:
            raise UsageError(f"{name} has no option {key!r}. It has: {', '.join(known) or 'none'}.")
        field = key if key in types else f"{key}_"
        changes[field] = parsed(value, types[field], f"{name}.{key}")
    return replace(method, **changes) if changes else method  # type: ignore[type-var]


def parsed(value: object, kind: Any, name: str) -> object:
    text, low, high = str(value).strip(), -math.inf, math.inf
    if get_origin(kind) is Annotated:
        kind, low, high = get_args(kind)
    if get_origin(kind) is Literal or kind is bool:
        choices = {str(one): one for one in get_args(kind)} or {w: w in YES for w in YES + NO}
        if text.lower() not in choices:
            allowed = get_args(kind) or ("true", "false")
            raise UsageError(f"{name} is {text!r}. Use one of: {', '.join(map(str, allowed))}.")
        return choices[text.lower()]
    if kind not in (int, float):
        return str(value) if kind is str else value
    try:
        if math.isfinite(number := kind(text)) and low <= number <= high:
            return number
    except ValueError:
        pass
    span = f" from {low:g} to {high:g}" if math.isfinite(low) else ""
    raise UsageError(f"{name} is {text!r}. Use a {'whole ' * (kind is int)}number{span}.")
