"""What all applications share: a port, a data folder, processes, and a way to read the data."""

import os
import re
import secrets
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
import urllib.request
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from applications.packages import SetupError

SITES = Path(__file__).resolve().parent.parent / "sites"
START_SECONDS = 120

# A proxy in the environment must not get requests for loopback.
http = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Self = TypeVar("Self", bound="Application")


class Application(ABC):
    """One run of an application, on fresh data. To reset it, start another."""

    user = "ida"

    def __init__(self, packages: Path, folder: Path) -> None:
        self.packages = packages
        self.folder = folder
        self.password = "pw" + secrets.token_hex(12)
        self.port = _free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(folder), "LANG": "C.UTF-8"}
        self._log = folder / "server.log"
        self._processes: list[subprocess.Popen[bytes]] = []

    @abstractmethod
    def install(self) -> None:
        """Gets the packages that are missing."""

    @abstractmethod
    def start(self) -> None:
        """Starts and seeds the application, and returns when it answers."""

    @abstractmethod
    def data(self) -> Mapping[str, object]:
        """Returns all that a user would care about, by table or file."""

    @classmethod
    @contextmanager
    def running(cls: type[Self], packages: Path) -> Iterator[Self]:
        with tempfile.TemporaryDirectory(prefix="harness-app-") as folder:
            app = cls(packages, Path(folder))
            try:
                app.install()
                app.start()
                yield app
            finally:
                app.stop()

    def spawn(self, *command: str | Path) -> None:
        """Starts a server in a process group of its own, so that its workers stop with it."""
        with self._log.open("ab") as log:
            self._processes.append(subprocess.Popen(
                command, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True))

    def wait_until(self, ready: Callable[[], object]) -> None:
        """Waits until `ready` no longer raises."""
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and all(process.poll() is None for process in self._processes):
            with suppress(OSError, SetupError):
                ready()
                return
            time.sleep(0.2)
        raise SetupError(f"{type(self).__name__} did not start. Its log ends:\n{self._log.read_text(errors='replace')[-2000:]}")

    def wait_for_page(self, path: str) -> None:
        self.wait_until(lambda: http.open(self.url + path, timeout=30).close())

    def requests(self, pattern: str) -> Callable[[], int]:
        """Returns a counter of the lines of the server's log that match."""
        return lambda: len(re.findall(pattern, self._log.read_text(errors="replace"), re.MULTILINE))

    def stop(self) -> None:
        while self._processes:
            process = self._processes.pop()
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class SQLiteApplication(Application):
    """An application that keeps its data in SQLite."""

    watched: Mapping[str, str]
    """The columns that a user would care about, by table."""

    @property
    def database(self) -> Path:
        return self.folder / "data.sqlite"

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.database, timeout=30)) as db, db:
            return db.execute(statement, values).fetchall()

    def rows(self, source: str) -> Callable[[], int]:
        """Returns a counter of the rows of `TABLE WHERE CONDITION`."""
        return lambda: int(self.sql(f"SELECT count(*) FROM {source}")[0][0])

    def data(self) -> Mapping[str, object]:
        return {table: self.sql(f'SELECT {columns} FROM "{table}" ORDER BY 1') for table, columns in self.watched.items()}


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])
