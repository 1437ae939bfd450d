"""JupyterLab, over a folder with notes and a notebook."""

import json
from collections.abc import Callable, Mapping

from applications import packages
from applications.base import SITES, Application

VERSION = "4.7.0"

CELLS = ("sum(range(10))", "print('baked', file=open('batches.log', 'a'), flush=True)")


class JupyterLab(Application):
    def install(self) -> None:
        self.python = packages.pip(self.packages, "jupyterlab", VERSION)

    def start(self) -> None:
        self.root = self.folder / "files"
        self.save_log = self.folder / "saves.log"
        self._seed()
        self.env |= {
            "PATH": f"{self.python.parent}:{self.env['PATH']}",
            "JUPYTER_TOKEN": self.password,
            "SITE_SAVE_LOG": str(self.save_log),
        }
        self.spawn(self.python, "-m", "jupyterlab", f"--config={SITES / 'jupyter/config.py'}", f"--port={self.port}", self.root)
        self.wait_for_page("/api")

    def _seed(self) -> None:
        (self.root / "archive").mkdir(parents=True)
        for name in ("notes.txt", "draft.txt", "scrap.txt", "archive/2023.txt"):
            (self.root / name).write_text("Order more flour.\n")
        (self.root / "sales.csv").write_text("day,loaves\nMonday,40\nTuesday,52\n")
        cells: list[object] = [{"id": f"cell{i}", "cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}
                               for i, source in enumerate(CELLS)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
        (self.root / "baking.ipynb").write_text(json.dumps(notebook))
        self.save_log.touch()
        # Otherwise the page offers to fetch Jupyter's news.
        settings = self.folder / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text(json.dumps({"checkForUpdates": False, "fetchNews": "false"}))

    def files(self, pattern: str) -> Callable[[], int]:
        """Returns a counter of the files and folders that match."""
        return lambda: len(list(self.root.glob(pattern)))

    def lines(self, name: str) -> Callable[[], int]:
        """Returns a counter of a file's lines."""
        path = self.root / name
        return lambda: len(path.read_text().splitlines()) if path.exists() else 0

    def saves(self, name: str) -> Callable[[], int]:
        """Returns a counter of the times that the server saved a file."""
        return lambda: self.save_log.read_text().splitlines().count(name)

    def data(self) -> Mapping[str, object]:
        found: dict[str, bytes | None] = {}
        for path in self.root.rglob("*"):
            name = path.relative_to(self.root)
            # Checkpoints and the copies made during a save are hidden.
            if any(part.startswith(".") for part in name.parts):
                continue
            try:
                found[str(name)] = None if path.is_dir() else path.read_bytes()
            except FileNotFoundError:
                continue
        return found
