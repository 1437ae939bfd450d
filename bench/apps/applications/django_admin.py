"""Django's admin, over a small shop's products."""

from applications import packages
from applications.base import SITES, SQLiteApplication

VERSION = "5.2.20"


class DjangoAdmin(SQLiteApplication):
    watched = {
        "shop_product": "*",
        "auth_user": "id, username, email, password, is_staff, is_superuser, is_active",
        "auth_group": "*",
        "django_admin_log": "id",
    }

    def install(self) -> None:
        self.python = packages.pip(self.packages, "django", VERSION)

    def start(self) -> None:
        self.env |= {
            "PYTHONPATH": str(SITES / "django"),
            "PYTHONPYCACHEPREFIX": str(self.packages / "pycache"),
            "DJANGO_SETTINGS_MODULE": "shop.settings",
            "DJANGO_SUPERUSER_PASSWORD": self.password,
            "SITE_DATABASE": str(self.database),
        }
        django = (self.python, "-m", "django")
        packages.run(*django, "migrate", "--run-syncdb", env=self.env)
        packages.run(*django, "createsuperuser", "--no-input", "--username", self.user, "--email", "ida@example.test", env=self.env)
        self._seed()
        self.spawn(*django, "runserver", "--noreload", f"127.0.0.1:{self.port}")
        self.wait_for_page("/admin/login/")

    def _seed(self) -> None:
        for number in range(1, 46):
            kind = ("bread", "cake", "pie")[number % 3]
            self.sql("INSERT INTO shop_product (id, name, kind, stock, on_sale) VALUES (?, ?, ?, ?, 1)",
                     number, f"{kind.title()} {number}", kind, number * 7 % 30)
        self.sql("INSERT INTO auth_user (username, password, email, first_name, last_name, is_superuser, is_staff, is_active, date_joined)"
                 " VALUES ('clerk', '!', 'clerk@example.test', '', '', 0, 0, 1, '2024-01-01 09:00:00')")
