"""Setting a client up to run `wuphf mcp`, with all else in its configuration left as it is."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from wuphf_config.files import write_private
from wuphf_domain.errors import Invalid, OfficeError
from wuphf_domain.office.clients import SERVER_NAME
from wuphf_domain.text import one_line

Entry = dict[str, Any]

_ADD_SECONDS = 60


@dataclass(frozen=True)
class Host:
    """A program that runs MCP servers."""

    title: str
    # Its own command for adding a server, and what that takes after the name.
    add: tuple[str, ...]
    add_arguments: Callable[[Entry], list[str]]
    config_file: Callable[[], Path]
    parse: Callable[[str], Any]
    dump: Callable[[Any], str]
    servers_key: str
    # For a new entry, beside the command.
    options: Entry


def _folder(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or usual).expanduser()


HOSTS = {
    "claude": Host(
        title="Claude Code",
        add=("claude", "mcp", "add-json", "--scope", "user"),
        add_arguments=lambda entry: [json.dumps(entry)],
        config_file=lambda: _folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json",
        parse=lambda text: json.loads(text.strip() or "{}"),
        dump=partial(json.dumps, indent=2, ensure_ascii=False),
        servers_key="mcpServers",
        # Else it hides the tools behind a search, and waits only two seconds for them.
        options={"alwaysLoad": True},
    ),
    "codex": Host(
        title="Codex",
        add=("codex", "mcp", "add"),
        add_arguments=lambda entry: ["--", entry["command"], *entry["args"]],
        config_file=lambda: _folder("CODEX_HOME", "~/.codex") / "config.toml",
        parse=tomlkit.parse,
        dump=tomlkit.dumps,
        servers_key="mcp_servers",
        # Else it waits only a second for the tools, and starts the turn without them.
        options={"required": True},
    ),
}


def install(host: Host, command: Sequence[str]) -> str:
    """Returns what was done."""
    file = host.config_file()
    config = _read(host, file)
    entry = _entry_in(host, config)
    wanted = {"command": command[0], "args": list(command[1:])}
    runs = f"runs `{shlex.join(command)}` as '{SERVER_NAME}'"
    if all(entry.get(key) == value for key, value in wanted.items()):
        return f"{host.title} already {runs}. Nothing was changed in {file}."
    if "url" in entry:
        raise Invalid(
            f"In {file}, '{SERVER_NAME}' is a server at a URL. "
            f"Remove it first: `{host.add[0]} mcp remove {SERVER_NAME}`."
        )
    # Over an entry that exists, their own commands refuse, or drop what the user has added to it.
    if not entry and shutil.which(host.add[0]):
        _add(host, wanted | host.options)
        # Codex's command has no flag for an option.
        if not host.options.keys() <= _entry_in(host, config := _read(host, file)).keys():
            _edit(host, file, config, wanted | host.options)
        how = f"`{shlex.join(host.add)}` added it to {file}"
    else:
        _edit(host, file, config, wanted)
        how = f"It was {'updated in' if entry else 'added to'} {file}"
    return f"{host.title} {runs} from its next session on. {how}."


def _read(host: Host, file: Path) -> Any:
    try:
        # As bytes, so that its line ends are kept.
        config = host.parse(file.read_bytes().decode("utf-8-sig") if file.exists() else "")
    except (ValueError, TOMLKitError) as error:
        raise Invalid(f"{file} cannot be read, and was left as it is: {one_line(str(error))}.") from None
    table = config
    for key in (host.servers_key, SERVER_NAME, ""):
        if not isinstance(table, MutableMapping):
            raise Invalid(f"{file} does not hold its servers as {host.title} does, and was left as it is.")
        table = table.get(key, {})
    return config


def _entry_in(host: Host, config: Any) -> Entry:
    return dict(config.get(host.servers_key, {}).get(SERVER_NAME, {}))


def _add(host: Host, entry: Entry) -> None:
    shown = f"`{shlex.join(host.add)}`"
    try:
        subprocess.run(
            [*host.add, SERVER_NAME, *host.add_arguments(entry)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_ADD_SECONDS,
            check=True,
        )
    except subprocess.CalledProcessError as failure:
        raise OfficeError(
            f"{shown} failed: {one_line((failure.stderr or failure.stdout)[-400:], 400)}"
        ) from None
    except subprocess.TimeoutExpired:
        raise OfficeError(f"{shown} did not end within {_ADD_SECONDS} seconds.") from None


def _edit(host: Host, file: Path, config: Any, wanted: Entry) -> None:
    if host.servers_key not in config:
        config[host.servers_key] = {SERVER_NAME: wanted | host.options}
    elif SERVER_NAME not in config[host.servers_key]:
        config[host.servers_key][SERVER_NAME] = wanted | host.options
    else:
        config[host.servers_key][SERVER_NAME].update(wanted)
    # tomlkit can put a new table above keys that then belong to it.
    if host.parse(text := host.dump(config)) != config:
        raise Invalid(
            f"{file} is laid out so that an edit would change its other settings, and was left as it is. "
            f"Put `{host.add[0]}` on PATH, and repeat this."
        )
    # A link into a repository of dotfiles stays one.
    target = file.resolve()
    mode = target.stat().st_mode if target.exists() else 0o600
    write_private(target, text, durable=True)
    target.chmod(mode)
