"""Work for a provider, with no office behind it."""

from tests.support.tool_server import TOKEN
from wuphf_domain.memory.models import AskModel, list_schema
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
