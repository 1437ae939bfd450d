"""How the contract's types cross to and from the host's JSON."""

from collections.abc import Iterable
from typing import Any, TypeVar, get_args

from . import contract
from .page import Node, Page

T = TypeVar("T")

STATES: tuple[contract.State, ...] = get_args(contract.State)
_CLASSES: dict[str, Any] = {name: getattr(contract, name, None) for name in contract.FIELDS} | {"Node": Node, "Page": Page}
_PLAIN: dict[str, Any] = {"string": str, "number": (int, float), "boolean": bool}


def from_json(kind: type[T], value: dict[str, Any]) -> T:
    """Makes one of the contract's types from parsed JSON, such as a `Page` from a line of `harness export`."""
    fields = contract.FIELDS[kind.__name__]
    return kind(**{name: _read(of, value[key]) for name, key, of, _ in fields if value.get(key) is not None})


def _read(kind: str, value: Any) -> Any:
    kind = kind.removeprefix("?")
    if kind.startswith("[]"):
        return [_read(kind[2:], item) for item in value] if kind[2:] in _CLASSES else value
    if kind == "attrs":
        return {attr["key"]: attr["value"] for attr in value}
    if kind == "states":
        return frozenset(value)
    return from_json(_CLASSES[kind], value) if kind in _CLASSES else value


def to_json(value: Any) -> dict[str, Any]:
    """Turns one of the contract's types into plain values, as for a reply's `state`."""
    for kind in type(value).__mro__:
        if kind.__name__ in _CLASSES:
            return _write_fields(kind.__name__, value)
    raise TypeError(f"{type(value).__name__} is no type of the contract")


def _write_fields(kind: str, value: Any) -> dict[str, Any]:
    out = {}
    for name, key, of, omit in contract.FIELDS[kind]:
        field = getattr(value, name)
        if field is None and omit:
            continue
        written = _write(of.removeprefix("?"), field, f"{kind}.{name}")
        if not omit or of.startswith("?") or (field != _CLASSES[of]() if of in _CLASSES else written):
            out[key] = written
    return out


def _write(kind: str, value: Any, place: str) -> Any:
    if kind == "any":
        return value
    if kind == "attrs":
        return [{"key": key, "value": text} for key, text in value.items()]
    if kind == "states":
        return [state for state in STATES if state in value]
    if kind.startswith("[]") and isinstance(value, Iterable) and not isinstance(value, (str, dict)):
        return [_write(kind[2:], item, place) for item in value]
    if not isinstance(value, _PLAIN.get(kind) or _CLASSES.get(kind) or ()):
        raise TypeError(f"{place} takes a {kind.replace('[]', 'list of ')}, not {value!r:.60}")
    if kind == "number":
        return int(value) if value % 1 == 0 and abs(value) < 1e21 else value  # as Go writes it
    return _write_fields(kind, value) if kind in _CLASSES else value
