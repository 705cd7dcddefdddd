"""`config.json`. People edit it by hand, and so does the office, which keeps all that it does not know."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock

from wuphf_config.files import make_private_folder, write_private
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import checked, edited, values_in
from wuphf_domain.text import decode


class ConfigFile:
    def __init__(self, home: Path) -> None:
        # Resolved, so that a link to it stays one.
        self.path = Path(os.environ.get("WUPHF_CONFIG_PATH") or home / "config.json").expanduser().resolve()
        self._lock = home / "run" / "config.lock"

    def values(self) -> dict[str, Any]:
        try:
            checked(values := values_in(self._document()))
        except Invalid as error:
            raise self._at_fault(error) from None
        return values

    def change(self, changes: Mapping[str, Any]) -> None:
        make_private_folder(self._lock.parent)
        with FileLock(self._lock):
            try:
                values_in(document := self._document())
            except Invalid as error:
                raise self._at_fault(error) from None
            text = json.dumps(edited(document, changes), indent=2, ensure_ascii=False)
            write_private(self.path, f"{text}\n", durable=True)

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
