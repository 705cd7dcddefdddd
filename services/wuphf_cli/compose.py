"""Secrets for an office whose servers are containers. It runs at every start, and keeps what exists."""

import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

from wuphf_cli.credentials import provide_office_secrets, server_password
from wuphf_cli.home import Home
from wuphf_cli.servers import nats
from wuphf_config.files import write_private
from wuphf_domain.errors import Unavailable


def set_up(home: Home, nats_folder: Path, first_postgres_url: str) -> None:
    provide_office_secrets(home)
    home.write_settings(
        {
            "run": uuid.uuid4().hex,
            "nats_url": _configure_nats(nats_folder, server_password(home.servers / "nats")),
            "postgres_url": _secure_postgres(first_postgres_url, server_password(home.servers / "postgres")),
        }
    )


def _configure_nats(folder: Path, password: str) -> str:
    write_private(
        folder / "nats.conf",
        nats.configuration(listen="0.0.0.0:4222", password=password, store=folder, sync_always=True),
    )
    return f"nats://wuphf:{password}@nats:4222"


def _secure_postgres(first_url: str, password: str) -> str:
    """Replace the password that stands in the compose file, unless an earlier start has."""
    first = urlsplit(first_url)
    url = first._replace(netloc=f"{first.username}:{password}@{first.netloc.rpartition('@')[2]}").geturl()
    for candidate in (url, first_url):
        try:
            with psycopg.connect(candidate, connect_timeout=30) as connection:
                connection.execute(sql.SQL("ALTER ROLE CURRENT_USER PASSWORD {}").format(password))
        except psycopg.OperationalError:
            continue
        return url
    raise Unavailable(
        "PostgreSQL does not accept this office's password: if its volume is from another office, "
        "remove that volume, which holds only projections."
    )
