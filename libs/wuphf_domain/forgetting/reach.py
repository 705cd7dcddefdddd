"""What no purge can erase."""

from collections.abc import Iterable

_ALWAYS = (
    "Clones and backups of the wiki or the home.",
    "The mirror, until it is level again and pruned: run `git gc --prune=now` there, or ask its host.",
    "Model providers, search services and MCP servers that were sent it.",
    "Agents' worktrees, your repositories, and the agent CLIs' own logs.",
    "The files that it was ingested or imported from. A followed folder may bring it back.",
    "Paraphrases, short quotes, compressed attachments, and files that git ignores.",
    "Stored secrets and config.json, and logs outside the home, such as Docker's.",
    "The disks of outside servers, with Postgres's write-ahead log and its archives.",
    "Finished work in NATS's files, until the queue is next empty.",
    "Running processes' memory, swap, and freed disk blocks.",
)


def out_of_reach(copies: Iterable[str]) -> list[str]:
    return [*(f"The earlier copy of the wiki at {copy}." for copy in copies), *_ALWAYS]
