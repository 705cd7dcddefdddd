"""The mirror's URL. It is neither in the wiki, which may be lost, nor in the settings, which are shown."""

from pathlib import Path

from wuphf_config.files import write_private
from wuphf_domain.errors import Invalid
from wuphf_domain.text import decode
from wuphf_domain.wiki.mirrors import Mirror


class MirrorFile:
    def __init__(self, home: Path) -> None:
        self._path = home / "mirror"

    def read(self) -> Mirror | None:
        try:
            url = decode(self._path.read_bytes()).strip()
            return Mirror.at(url) if url else None
        except FileNotFoundError:
            return None
        except Invalid as error:
            raise Invalid(f"In {self._path}: {error.message}") from None

    def write(self, mirror: Mirror) -> None:
        write_private(self._path, f"{mirror.url.get_secret_value()}\n", durable=True)

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)
