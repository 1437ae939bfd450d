"""WordPress on PHP's own server, with MariaDB on a socket in the data folder."""

import getpass
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from applications import packages
from applications.base import SITES, Application

# Opening the editor makes an auto-draft, a lock, and a post and a term for the theme's styles, which no user would miss.
WATCHED = {
    "posts": "ID, post_title, post_status, md5(post_content) FROM wp_posts"
             " WHERE post_status <> 'auto-draft' AND post_type <> 'wp_global_styles'",
    "comments": "comment_ID, comment_approved, md5(comment_content) FROM wp_comments",
    "users": "ID, user_login, user_email, display_name FROM wp_users",
    "roles": "user_id, meta_value FROM wp_usermeta WHERE meta_key = 'wp_capabilities'",
    "terms": "term_id, name FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy <> 'wp_theme'",
    "options": "option_name, option_value FROM wp_options WHERE option_name IN"
               " ('blogname', 'blogdescription', 'active_plugins', 'stylesheet', 'default_role', 'users_can_register')",
}


class WordPress(Application):
    def install(self) -> None:
        packages.apt("php-cli", "php-mysql", "php-xml", "php-mbstring", "php-gd", "php-getid3", "libjs-cropper", "libjs-underscore",
                     "mariadb-server-core", "mariadb-client-core")
        # Installing these two would bring Apache with them.
        self.archives = [packages.deb(self.packages, name) for name in ("wordpress", "wordpress-theme-twentytwentythree")]

    def start(self) -> None:
        self.socket = self.folder / "mariadb.sock"
        self._start_database()
        site = self._unpack()
        self.env |= {"SITE_URL": self.url, "SITE_SOCKET": str(self.socket), "PHP_CLI_SERVER_WORKERS": "3"}
        packages.run("php", SITES / "wordpress/seed.php", site, self.user, self.password, env=self.env)
        self.spawn("php", "-d", "opcache.enable_cli=1", "-d", "display_errors=0", "-S", f"127.0.0.1:{self.port}", "-t", site)
        self.wait_for_page("/wp-login.php")

    def _start_database(self) -> None:
        options = ("--no-defaults", f"--user={getpass.getuser()}", f"--datadir={self.folder / 'mariadb'}", "--innodb-log-file-size=8M")
        packages.run("mariadb-install-db", *options, "--skip-test-db", "--auth-root-authentication-method=normal")
        self.spawn("/usr/sbin/mariadbd", *options, "--skip-networking", f"--socket={self.socket}")
        self.wait_until(lambda: self._client("--execute=CREATE DATABASE wordpress"))

    def _unpack(self) -> Path:
        root = self.folder / "root"
        for archive in self.archives:
            packages.run("dpkg-deb", "--extract", archive, root)
        # Debian's WordPress has relative links to libraries beside it.
        for library in ("php", "javascript"):
            (root / "usr/share" / library).symlink_to(Path("/usr/share") / library)
        site = root / "usr/share/wordpress"
        shutil.copy(SITES / "wordpress/wp-config.php", site)
        (site / "wp-content/mu-plugins").mkdir()
        for plugin in ("offline.php", "request-log.php"):
            shutil.copy(SITES / "wordpress" / plugin, site / "wp-content/mu-plugins")
        return site

    def _client(self, *arguments: str) -> str:
        return packages.run("mariadb", "--no-defaults", f"--socket={self.socket}", "--user=root", "--batch", "--skip-column-names", *arguments)

    def sql(self, statements: str) -> list[str]:
        return self._client("wordpress", f"--execute={statements}").splitlines()

    def rows(self, source: str) -> Callable[[], int]:
        """Returns a counter of the rows of `TABLE WHERE CONDITION`."""
        return lambda: int(self.sql(f"SELECT count(*) FROM {source}")[0])

    def data(self) -> Mapping[str, object]:
        lines = self.sql(";".join(f"SELECT '{name}', {query} ORDER BY 2" for name, query in WATCHED.items()))
        return {name: [line for line in lines if line.startswith(name + "\t")] for name in WATCHED}
