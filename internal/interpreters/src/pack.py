"""Packs an interpreter's module, its licences and its library into one archive, with the same bytes each time.

    pack.py ARCHIVE MODULE LICENCES [PYTHON_LIBRARY_FOLDER...]
"""

import importlib.util
import marshal
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

# What needs a network, a terminal, a display or processes, or serves only Python's own upkeep.
LEFT_OUT = set(
    """
    __phello__ _aix_support _android_support _ios_support _osx_support _pyrepl _sysconfig_vars antigravity bdb cProfile
    compileall ctypes curses dbm doctest ensurepip ftplib idlelib imaplib mailbox modulefinder multiprocessing pdb poplib pty pydoc
    pydoc_data rlcompleter smtplib socketserver sqlite3 ssl test this tkinter tty turtle turtledemo venv webbrowser wsgiref
    xmlrpc zipapp
    """.split()
)
ENCODINGS = ("__init__", "aliases", "ascii", "charmap", "cp1252", "cp437", "idna", "latin_1", "punycode", "raw_", "unicode_", "utf_")


def library(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Yields each module as bytecode, since compiling it in the sandbox would take seconds."""
    for source in sorted(folder.rglob("*.py")):
        name = source.relative_to(folder)
        top = name.parts[0].removesuffix(".py")
        if top in LEFT_OUT or top == "encodings" and not name.stem.startswith(ENCODINGS):
            continue
        text = source.read_bytes().replace(bytes(Path.cwd()), b"")  # sysconfig's data names the folder of the build
        code = compile(text, f"/.python/{name}", "exec", dont_inherit=True, optimize=2)
        yield f".python/{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def main(archive: str, module: str, licences: str, *folders: str) -> None:
    files = [("interpreter.wasm", Path(module).read_bytes()), (".licences.txt", Path(licences).read_bytes())]
    for folder in folders:
        files += library(Path(folder))
    with zipfile.ZipFile(archive, "w") as out:
        for name, content in files:
            out.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main(*sys.argv[1:])
