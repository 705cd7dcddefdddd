"""`config.json`. People edit it by hand, and so does the office, which keeps all that it does not know."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock

from wuphf_config.files import make_private_folder, write_private
from wuphf_config.original_home import is_left_by_original
from wuphf_domain.errors import Invalid
from wuphf_domain.moving.settings import fitted
from wuphf_domain.office.config import checked, edited, values_in
from wuphf_domain.text import decode


class ConfigFile:
    def __init__(self, home: Path) -> None:
        # Resolved, so that a link to it stays one.
        self.path = Path(os.environ.get("WUPHF_CONFIG_PATH") or home / "config.json").expanduser().resolve()
        self._home = home
        self._lock = home / "run" / "config.lock"

    def values(self) -> dict[str, Any]:
        return self._read()[0]

    def notices(self) -> list[str]:
        """Of values that the original took, and that others stand in for here."""
        return [f"In {self.path}: {notice}" for notice in self._read()[1]]

    def change(self, changes: Mapping[str, Any]) -> None:
        make_private_folder(self._lock.parent)
        with FileLock(self._lock):
            try:
                values_in(document := self._document())
            except Invalid as error:
                raise self._at_fault(error) from None
            text = json.dumps(edited(document, changes), indent=2, ensure_ascii=False)
            write_private(self.path, f"{text}\n", durable=True)

    def _read(self) -> tuple[dict[str, Any], list[str]]:
        try:
            values = values_in(self._document())
            values, notices = fitted(values) if is_left_by_original(self._home) else (values, [])
            checked(values)
        except Invalid as error:
            raise self._at_fault(error) from None
        return values, notices

    def _document(self) -> dict[str, Any]:
        try:
            document = json.loads(decode(self.path.read_bytes()).strip() or "{}")
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise Invalid(f"{error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            raise Invalid(f"It is not valid JSON: {error}.") from None
        if not isinstance(document, dict):
            raise Invalid("It must hold one JSON object.")
        return document

    def _at_fault(self, error: Invalid) -> Invalid:
        return Invalid(f"In {self.path}: {error.message}")
