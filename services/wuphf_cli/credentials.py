"""The secrets that an office generates at its first start, and keeps."""

import base64
import secrets
from pathlib import Path

from wuphf_cli.home import Home
from wuphf_config.files import kept_secret

PASSWORD_FILE = "password"


def server_password(folder: Path) -> str:
    # Hexadecimal, so that it needs no quoting in a URL.
    return kept_secret(folder / PASSWORD_FILE, lambda: secrets.token_hex(24))


def provide_office_secrets(home: Home) -> None:
    """The owner's token, and the Fernet key with which the services encrypt stored secrets."""
    kept_secret(home.token_file, lambda: secrets.token_urlsafe(32))
    kept_secret(
        home.setting_file("secret_key"), lambda: base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()
    )
