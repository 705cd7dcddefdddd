"""Every command, by name. Importing them all takes three times as long as importing one."""

from pkgutil import resolve_name

import typer

_LISTED = {
    "up": "up:up",
    "init": "setup:init",
    "link": "link:link",
    "chat": "chat:chat",
    "status": "status:status",
    "doctor": "doctor:doctor",
    "config": "setup:config",
    "pack": "setup:pack",
    "task": "tasks:task",
    "repo": "repos:repo",
    "request": "requests:request",
    "action": "actions:action",
    "log": "turns:log",
    "usage": "turns:usage",
    "benchmark": "turns:benchmark",
    "import": "importing:import_folder",
    "ingest": "ingest:ingest",
    "memory": "memory:memory",
    "mcp": "mcp:mcp",
    "search": "search:search",
    "lookup": "search:lookup",
    "context": "search:context",
    "list": "listing:list_entities",
    "eval": "evaluate:evaluate",
    "facts": "facts:facts",
    "wiki": "wiki:wiki",
    "skills": "skills:skills",
    "learnings": "learnings:learnings",
    "insights": "learnings:insights",
    "demo": "demo:demo",
    "asyncapi": "asyncapi:asyncapi",
    "tail": "tail:tail",
    "trace": "trace:trace",
    "dlq": "dlq:dlq",
    "rebuild": "rebuild:rebuild",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "mirror": "mirror:mirror",
    "service": "service:service",
    "forget": "forget:forget",
    "workspace": "workspace:workspace",
    "shred": "workspace:shred",
    "share": "share:share",
}
_HIDDEN = {
    "compose-setup": "compose_setup:compose_setup",
    # The original's names.
    "upgrade": "original:upgrade",
    "mcp-team": "original:mcp_team",
}
_COMMANDS = _LISTED | _HIDDEN


def add_commands(app: typer.Typer, asked: str | None) -> None:
    """Only the one that is asked for, if it exists. Help, completion and "did you mean" need them all."""
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        command = resolve_name(f"{__package__}.{_COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, hidden=name in _HIDDEN)(command)
