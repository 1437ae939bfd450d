"""JupyterLab's settings: loopback only, no news or update checks, and a log of saves."""

import os
from typing import Any


def log_save(model: dict[str, Any], **_: object) -> None:
    with open(os.environ["SITE_SAVE_LOG"], "a", encoding="utf-8") as log:
        print(model["path"], file=log)


c = globals()["get_config"]()
# Requests that succeed are logged at this level only.
c.ServerApp.log_level = "DEBUG"
c.ServerApp.ip = "127.0.0.1"
c.ServerApp.port_retries = 0
c.ServerApp.allow_root = True
c.ServerApp.terminals_enabled = False
c.LabApp.open_browser = False
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
c.FileContentsManager.delete_to_trash = False
c.FileContentsManager.post_save_hook = log_save
