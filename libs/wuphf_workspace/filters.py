"""The owner's filters. git runs them in the worktree, where an agent can plant code for them."""

from pathlib import Path

from wuphf_workspace.commands import git
from wuphf_workspace.sandbox import Sandbox

# It must write to the repository, and runs nothing from the work tree.
_TRUSTED = "filter.lfs."


async def confined_filters(root: Path, sandbox: Sandbox) -> dict[str, str]:
    """The variables under which git runs each of them in the sandbox."""
    listed = await git(
        root, "config", "-z", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$", tolerated=[1]
    )
    entries = (entry.partition("\n") for entry in listed.split("\0"))
    filters = {key: command for key, _, command in entries if command and not key.startswith(_TRUSTED)}
    variables = {"GIT_CONFIG_COUNT": str(len(filters))}
    for number, (key, command) in enumerate(filters.items()):
        if key.endswith(".process"):
            confined = sandbox.confining(command)
        else:
            # git puts the file's name, quoted, in the place of %f, which must not stand within our quotes.
            confined = sandbox.confining(command.replace("%f", '"$1"')).replace("%", "%%") + " %f"
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": confined}
    return variables
