"""Tells the host of an exception, in the author's own lines."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

_STDERR = 2


class NativeExtensionError(ImportError):
    """An import of compiled code."""


class NativeFinder:
    """The last of the finders. The build keeps the name of each native extension, so that this can tell of it."""

    @staticmethod
    def find_spec(fullname: str, path: Sequence[str] | None = None, target: object = None, /) -> None:
        stem = fullname.rpartition(".")[2] + "."
        for folder in path or sys.path:
            with suppress(FileNotFoundError, NotADirectoryError):
                if any(file.startswith(stem) and file.endswith((".so", ".pyd")) for file in os.listdir(folder)):
                    raise NativeExtensionError(f"{fullname} is a native extension, which cannot run in the sandbox; use a pure-Python package", name=fullname)


def _describe(error: BaseException) -> str:
    cause: BaseException | None = error
    while isinstance(cause, ImportError):  # a package may wrap it in advice of its own
        if isinstance(cause, NativeExtensionError):
            return f"ImportError: {cause}"
        cause = cause.__cause__ or cause.__context__
    text = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}".removesuffix(": ")
    if isinstance(error, FileNotFoundError):
        return f"{text}; a plugin carries only the files in its folder data/"
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return text
    package = error.name.partition(".")[0]
    if package in sys.stdlib_module_names:
        return f"{text}; it needs a native extension or the system, so the sandbox's Python lacks it"
    return f"{text}; if it is pure Python, run `pip install --target vendor {package}` in the plugin's folder. A native extension cannot run in the sandbox"


def report(error: BaseException) -> None:
    import traceback  # it is slow to import, and seldom needed

    places = [(frame.name, frame.filename, frame.lineno, frame.line) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append(("<module>", error.filename or "", error.lineno, error.text))
    own = [place for place in places if not place[1].startswith(("/kit/", "/.python/", "<"))]
    lines = ["panic: uncaught " + " ".join(_describe(error).splitlines())]
    for name, file, number, source in reversed(own[:6] + own[max(6, len(own) - 6) :]):
        lines.append(f"    at {name} ({file.removeprefix('/')}:{number}): {(source or '').strip()}")
    sys.stderr.flush()
    os.write(_STDERR, "\n".join([*lines, ""]).encode(errors="replace"))
