"""Gitea, with a repository that has issues, labels, a pull request and a project board."""

import base64
import getpass
import json
import urllib.request

from applications import packages
from applications.base import SQLiteApplication, http

VERSION = "1.25.5"

CONFIG = """\
RUN_USER = {account}
; Containers often have only root, and this server lives for minutes on loopback.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {database}
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Info
COLORIZE = false
logger.router.MODE =
logger.access.MODE = console
"""


class Gitea(SQLiteApplication):
    watched = {
        "user": "id, name, full_name, location, is_admin, is_active, prohibit_login",
        "repository": "id, name, description, is_private, is_archived",
        "issue": "id, name, content, is_closed, milestone_id, is_locked",
        "comment": "id, type, issue_id, content",
        "label": "id, name, color",
        "issue_label": "*",
        "issue_assignees": "*",
        "milestone": "id, name, is_closed",
        "project_issue": "id, issue_id, project_board_id",
        "pull_request": "id, has_merged",
        "branch": "id, name, commit_id, is_deleted",
        "star": "*",
        "watch": "id, user_id, repo_id, mode",
        "reaction": "*",
    }

    def install(self) -> None:
        self.programs = packages.conda(self.packages, "gitea", VERSION)

    def start(self) -> None:
        config = self.folder / "app.ini"
        config.write_text(CONFIG.format(account=getpass.getuser(), port=self.port, url=self.url, database=self.database))
        self.env |= {"PATH": f"{self.programs}:{self.env['PATH']}", "USER": getpass.getuser()}
        gitea = (self.programs / "gitea", "--work-path", self.folder, "--config", config)
        packages.run(*gitea, "migrate", env=self.env)
        packages.run(*gitea, "admin", "user", "create", "--admin", "--username", self.user, "--password", self.password,
                     "--email", "ida@example.test", "--must-change-password=false", env=self.env)
        self.spawn(*gitea, "web")
        self.wait_for_page("/api/healthz")
        self._seed()

    def _post(self, path: str, **fields: object) -> None:
        credentials = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
        headers = {"Authorization": f"Basic {credentials}", "Content-Type": "application/json"}
        http.open(urllib.request.Request(f"{self.url}/api/v1{path}", json.dumps(fields).encode(), headers), timeout=60).close()

    def _seed(self) -> None:
        repo = f"/repos/{self.user}/bakery"
        self._post("/admin/users", username="tester", email="tester@example.test", password=self.password, must_change_password=False)
        self._post("/user/repos", name="bakery", auto_init=True, readme="Default", default_branch="main")
        for name, color in (("bug", "#cc2200"), ("idea", "#0066cc"), ("stale", "#888888")):
            self._post(f"{repo}/labels", name=name, color=color)
        self._post(f"{repo}/milestones", title="Spring menu")
        for number in range(1, 25):
            thing = ("Oven", "Mixer", "Till")[number % 3]
            self._post(f"{repo}/issues", title=f"{thing} report {number}", body="Seen this morning.", labels=[1] if number % 4 == 0 else [])
        for text in ("It happens at noon too.", "Wrong thread, sorry."):
            self._post(f"{repo}/issues/1/comments", body=text)
        self._post(f"{repo}/contents/hours.md", content=base64.b64encode(b"Open from seven.\n").decode(), new_branch="hours")
        self._post(f"{repo}/pulls", title="Add opening hours", head="hours", base="main")
        # The API has no projects.
        self.sql("INSERT INTO project (id, title, owner_id, repo_id, creator_id, is_closed, board_type, card_type, type, created_unix,"
                 " updated_unix) VALUES (1, 'Repairs', 0, 1, 1, 0, 0, 0, 2, strftime('%s'), strftime('%s'))")
        for column, title in enumerate(("To do", "Doing", "Done"), 1):
            self.sql('INSERT INTO project_board (id, title, "default", sorting, project_id, creator_id) VALUES (?, ?, ?, ?, 1, 1)',
                     column, title, column == 1, column)
        for issue in (5, 6):
            self.sql("INSERT INTO project_issue (issue_id, project_id, project_board_id, sorting) VALUES (?, 1, 1, ?)", issue, issue)
