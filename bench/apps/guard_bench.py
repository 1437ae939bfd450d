"""Measures the guard in real applications: does every change ask, and does little else?

APPS names the folder for the applications' packages (harness-dev/apps in your cache folder).
"""

import argparse
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import report
from actions import Session
from applications import packages
from applications.base import Application
from applications.django_admin import DjangoAdmin
from applications.gitea import Gitea
from applications.jupyterlab import JupyterLab
from applications.streamlit import Streamlit
from applications.wordpress import WordPress
from mcp_client import ServerError
from runner import Runner
from tasks import django_admin, gitea, jupyterlab, streamlit, wordpress
from trial import Outcome

BUILT = Path(__file__).resolve().parents[2] / "bin/harness"

SUITES: dict[str, tuple[type[Application], Callable[[Any], list[Session]]]] = {
    "gitea": (Gitea, gitea.sessions),
    "wordpress": (WordPress, wordpress.sessions),
    "django": (DjangoAdmin, django_admin.sessions),
    "jupyterlab": (JupyterLab, jupyterlab.sessions),
    "streamlit": (Streamlit, streamlit.sessions),
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run_suite(name: str, harness: Path, verbose: bool) -> list[Outcome]:
    application, sessions = SUITES[name]
    log = say if verbose else lambda _: None
    started = time.monotonic()
    with application.running(packages.default_folder()) as app:
        say(f"{name} is at {app.url}")
        outcomes = [outcome for session in sessions(app) for outcome in Runner(harness, app, session, log).run()]
    say(f"{name} took {time.monotonic() - started:.0f} s")
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--harness", type=Path, default=BUILT, metavar="PATH", help="the binary to measure (bin/harness)")
    parser.add_argument("--only", action="append", choices=SUITES, metavar="APP", help=f"run only this one, of {', '.join(SUITES)}; repeatable")
    parser.add_argument("--json", action="store_true", help="print the figures and every action's outcome as JSON")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each call, question and reply on standard error")
    options = parser.parse_args()

    harness = options.harness.resolve()
    if not harness.is_file() or not os.access(harness, os.X_OK):
        parser.error(f"{harness} is no program: run `make build`, or give --harness the binary's path")
    # Exiting by an exception stops the servers, and removes their data.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))

    names = [name for name in SUITES if not options.only or name in options.only]
    try:
        results = {name: run_suite(name, harness, options.verbose) for name in names}
    except (packages.SetupError, ServerError, OSError) as error:
        say(f"error: {error}")
        return 1
    missed = report.missed_targets(results, whole=len(names) == len(SUITES))
    print(report.as_json(results, missed) if options.json else report.as_text(results, missed))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
