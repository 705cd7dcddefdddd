"""Work for a provider, with no office behind it."""

import os
import socket
from contextlib import contextmanager
from unittest.mock import patch

import psutil

from tests.support.tool_server import TOKEN
from wuphf_domain.memory.models import AskModel, list_schema
from wuphf_domain.office.runtimes import Runtime
from wuphf_providers import choose
from wuphf_providers.provider import Assignment

PREFIX = "You are the CEO of a small office."
QUESTION = AskModel(
    asker="extractor",
    instructions="List the people who are named.",
    data="Mara uses Figma.",
    answer_schema=list_schema("people", 5, name={"type": "string"}),
    max_tokens=200,
)


class Watched:
    def __init__(self):
        self.stirs, self.pieces, self.totals = 0, [], []

    def stirred(self):
        self.stirs += 1

    async def said(self, text):
        self.pieces.append(text)

    def spent(self, usage):
        self.totals.append(usage)

    @property
    def tokens(self):
        return self.totals[-1].input_tokens, self.totals[-1].output_tokens


def assignment(tools, packet="When do we launch?", **changes):
    usual = {"agent": "ceo", "prefix": PREFIX, "token": TOKEN, "max_steps": 8, "web_search": False}
    return Assignment(packet=packet, mcp_url=tools.url, progress=Watched(), **usual | changes)


def provider_on(url, kind, **changes):
    """A new one, since a provider may read the environment when it is made."""
    is_anthropic = kind in ("anthropic", "claude-code")
    usual = {
        "base_url": url if is_anthropic else f"{url}/v1",
        "model": "" if is_anthropic or kind == "codex" else "scripted",
        "api_key": "dummy",
    }
    return choose.__wrapped__(Runtime(kind=kind, **usual | changes))


@contextmanager
def nobody_listening():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@contextmanager
def clean_environment(home, path):
    """No key or login of whoever runs the tests is seen, and no request can leave the machine."""
    with nobody_listening() as nowhere:
        variables = {"HOME": str(home), "PATH": path, "HTTPS_PROXY": nowhere, "NO_PROXY": "127.0.0.1"}
        with patch.dict(os.environ, variables, clear=True):
            yield os.environ


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
