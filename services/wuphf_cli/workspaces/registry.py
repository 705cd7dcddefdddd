"""Which workspaces there are, where each lives, and which one commands mean."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from wuphf_bus.settings import MAIN_HOME
from wuphf_cli.ports import DEFAULT_WEB_PORT, is_listening
from wuphf_config.files import make_private_folder, write_private
from wuphf_domain.errors import Conflict, Invalid, NotFound, invalid, validated
from wuphf_domain.payloads import Value
from wuphf_domain.text import Slug, decode

MAIN = "main"
_FOLDER = Path("~/.wuphf-workspaces")
_FIRST_PORT = 7901


class Workspace(Value):
    name: Slug
    web_port: int

    @property
    def home(self) -> Path:
        return home_of(self.name)


class Registry(BaseModel):
    current: Slug = MAIN
    web_ports: dict[Slug, Annotated[int, Field(ge=1, le=65535)]] = {}

    def all(self) -> list[Workspace]:
        ports = {MAIN: DEFAULT_WEB_PORT} | dict(sorted(self.web_ports.items()))
        return [Workspace(name=name, web_port=port) for name, port in ports.items()]

    def named(self, name: str | None) -> Workspace:
        """With no name, the current one."""
        known = {each.name: each for each in self.all()}
        if (wanted := self.current if name is None else name.lower()) not in known:
            raise NotFound(f"There is no workspace {wanted!r}. There are: {', '.join(known)}.")
        return known[wanted]

    def at(self, home: Path) -> Workspace | None:
        return next((each for each in self.all() if each.home == home), None)

    def add(self, name: str) -> Workspace:
        taken = {each.name: each.web_port for each in self.all()}
        free = (port for port in itertools.count(_FIRST_PORT) if port not in taken.values())
        port = next(itertools.filterfalse(is_listening, free))
        workspace = validated(Workspace, {"name": name.lower(), "web_port": port})
        if workspace.name in taken:
            raise Conflict(f"There is already a workspace {workspace.name}.")
        self.web_ports[workspace.name] = port
        return workspace

    def remove(self, name: str) -> None:
        """The main one is always there."""
        self.web_ports.pop(name, None)
        if self.current == name:
            self.current = MAIN


def home_of(name: str) -> Path:
    return (MAIN_HOME if name == MAIN else _FOLDER / name).expanduser().resolve()


def read_registry() -> Registry:
    try:
        return Registry.model_validate_json(decode(_file().read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Registry()
    except ValidationError as error:
        raise Invalid(f"In {_file()}: {invalid(error.errors()).message}") from None


@contextmanager
def changing_registry() -> Iterator[Registry]:
    """Saved only if the block ends well."""
    make_private_folder(_file().parent)
    with FileLock(_file().with_suffix(".lock")):
        yield (registry := read_registry())
        write_private(_file(), registry.model_dump_json(indent=2), durable=True)


def workspace_names() -> list[str]:
    """For a shell to complete, where no error can be shown."""
    with suppress(Invalid, OSError):
        return [each.name for each in read_registry().all()]
    return []


def web_port_of(home: Path) -> int:
    workspace = read_registry().at(home)
    return workspace.web_port if workspace else DEFAULT_WEB_PORT


def _file() -> Path:
    return _FOLDER.expanduser() / "workspaces.json"
