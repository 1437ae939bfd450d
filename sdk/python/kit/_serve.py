"""What runs in the sandbox: it imports plugin.py, and answers the host's calls."""

import gc
import importlib
import json
import os
import sys
from typing import Any

from . import _faults, strategy
from ._packed import Damaged, PackedPage, Reader
from ._wire import from_json, to_json
from .contract import CONTRACT, Manifest

_STDOUT = 1


class _Refused(Exception):
    """A request that the kit cannot hand to a strategy."""


def serve(role: str) -> int:
    """Answers for a role, or gives the manifest if that is empty."""
    try:
        _start()
        reply = _answer(role) if role else to_json(Manifest(contract=CONTRACT, encoding="packed", strategies=[s for s, _ in strategy.registered]))
        text = json.dumps(reply, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=to_json)
    except (_Refused, Damaged) as refusal:
        text = json.dumps({"error": str(refusal)})
    except BaseException as error:
        _faults.report(error)
        return 1
    sys.stderr.flush()
    os.write(_STDOUT, text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").encode(errors="replace"))
    return 0


def _start() -> None:
    if "plugin" in sys.modules:
        return
    sys.stdout = sys.stderr
    sys.path[:] = ["/", "/vendor", "/.python"]
    sys.meta_path.append(_faults.NativeFinder)
    importlib.import_module("plugin")
    if not strategy.registered:
        raise ImportError('plugin.py has no strategy; put a decorator such as @distill("mine") on a function')
    gc.freeze()


def _answer(role_name: str) -> dict[str, Any]:
    role: strategy.Role[Any, Any] = getattr(strategy, role_name)
    frame = Reader(os.read(0, int.from_bytes(os.read(0, 4), "little")))
    try:
        request = from_json(role.request, json.loads(frame.text()))
    except ValueError as error:
        raise _Refused(f"request: {error}") from error
    request.page, request.before = (PackedPage(data) if data else None for data in [frame.sized(), frame.sized()])

    for about, function in strategy.registered:
        if (about.role, about.name) == (role_name, request.strategy):
            given = request.settings or {}
            reply = function(request, **{key: _setting(key, given[key], default) for key, default in about.settings.items() if key in given})
            if not isinstance(reply, role.reply):
                raise TypeError(f"{function.__name__} returned {reply!r:.60}; return a {role.reply.__name__}")
            return to_json(reply)
    raise _Refused(f"no {role_name} strategy is named {request.strategy!r}")


def _setting(key: str, value: Any, default: Any) -> Any:
    """Returns a user's value in the type of its default. A default of None allows any."""
    kind = type(default)
    if default is None or type(value) is kind:
        return value
    if (type(value), kind) in [(list, tuple), (int, float)] or (type(value), kind) == (float, int) and value.is_integer():
        return kind(value)
    raise _Refused(f"the setting {key} must be of the type {kind.__name__}, such as {json.dumps(default)}")
