"""Keeping workspaces apart, though a variable holds for every office that its shell works on."""

import os
from collections.abc import Sequence

from wuphf_cli.home import Home
from wuphf_cli.workspaces.registry import MAIN, read_registry
from wuphf_config.document import ConfigFile
from wuphf_domain.errors import Invalid

CONFIG_PATH, WORKTREE_PATH = "WUPHF_CONFIG_PATH", "WUPHF_WORKTREE_PATH"
_STORES = (
    "WUPHF_NATS_URL",
    "WUPHF_POSTGRES_URL",
    "WUPHF_OPENSEARCH_URL",
    "WUPHF_WIKI_DIR",
    CONFIG_PATH,
    WORKTREE_PATH,
)


def check_shares_nothing(home: Home, variables: Sequence[str] = _STORES) -> None:
    if any(map(os.environ.get, variables)) and (workspace := read_registry().at(home.path)):
        check_unset(workspace.name, variables)


def check_unset(workspace: str, variables: Sequence[str]) -> None:
    if workspace != MAIN and (shared := next(filter(os.environ.get, variables), None)):
        raise Invalid(f"The workspace {workspace} keeps its own data, so unset {shared} first.")


def own_config(home: Home) -> ConfigFile:
    check_shares_nothing(home, [CONFIG_PATH])
    return ConfigFile(home.path)
