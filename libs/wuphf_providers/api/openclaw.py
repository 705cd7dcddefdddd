"""OpenClaw's chat completions. An agent of its own stands between the office and the model."""

from dataclasses import replace

from pydantic_ai.models.openai import OpenAIChatModelSettings

from wuphf_providers.api.openai_compatible import OpenAICompatible
from wuphf_providers.provider import Assignment, Finish

# The gateway reports an empty answer, and NO_REPLY, as an internal error.
_NOTHING = "NOTHING_TO_ADD"
# By default it hides a caller's tools behind its own three, and does not tell the model their names.
_WAYS = (
    "If a tool named above is not among yours, read its arguments with tool_describe(id=NAME), "
    "and use it with tool_call(id=NAME, args=...).\n"
    f"Never end with no text, or with NO_REPLY. Say {_NOTHING} in place of either."
)


class OpenClaw(OpenAICompatible):
    async def run(self, assignment: Assignment) -> Finish:
        finish = await super().run(replace(assignment, prefix=f"{assignment.prefix}\n\n{_WAYS}"))
        return replace(finish, text="") if finish.text.strip(" \n.`*") == _NOTHING else finish

    def _settings(self, assignment: Assignment) -> OpenAIChatModelSettings:
        # The gateway keeps an agent's memory under this name.
        return {"openai_user": f"wuphf-{assignment.agent}"}
