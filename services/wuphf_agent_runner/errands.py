"""The tool calls of one attempt that the broker passes on to its runner."""

import asyncio
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_agent_runner.watching import Watch
from wuphf_agent_runner.workbench import Workbench
from wuphf_bus.requests import answer_questions
from wuphf_domain.errors import Forbidden
from wuphf_domain.office.steps import ServerTool
from wuphf_domain.payloads import Value
from wuphf_domain.work.errands import CallServer, Errand, HandIn, RunCommand, WriteFile, errand_subject

if TYPE_CHECKING:
    from wuphf_agent_runner.servers import Servers


class Hands:
    def __init__(self, watch: Watch, bench: Workbench | None, servers: "Servers | None") -> None:
        self._watch = watch
        self._bench = bench
        self._servers = servers
        self._one_at_a_time = asyncio.Lock()
        self._latest: list[tuple[Errand, asyncio.Task[Value]]] = []

    @classmethod
    async def open(
        cls, stack: AsyncExitStack, parts: Parts, scene: Scene, watch: Watch, attempt: str
    ) -> Self:
        post, bench, servers = scene.post, None, None
        if post.task and post.is_coding:
            bench = await stack.enter_async_context(Workbench.open(parts, scene, post.task))
        if post.member.mcp_servers and not post.is_dm and post.trust != "outsider":
            # The MCP client takes a second to import, which most runners are spared.
            from wuphf_agent_runner.servers import Servers

            servers = await stack.enter_async_context(Servers.open(parts, scene))
        hands = cls(watch, bench, servers)
        if bench or servers:
            serving = asyncio.create_task(
                answer_questions(parts.bus, errand_subject(attempt), Errand, hands._do_once)
            )
            stack.push_async_callback(asyncio.wait, [serving])
            stack.callback(serving.cancel)
        return hands

    @property
    def notes(self) -> list[str]:
        return [note for part in (self._bench, self._servers) if part for note in part.notes]

    @property
    def server_tools(self) -> tuple[ServerTool, ...]:
        return self._servers.tools if self._servers else ()

    async def _do_once(self, errand: Errand) -> Value:
        self._latest = [(known, done) for known, done in self._latest if known.after == errand.after]
        outcome = next((done for known, done in self._latest if known == errand), None)
        if outcome:
            return await asyncio.shield(outcome)
        self._latest.append((errand, outcome := asyncio.create_task(self._do(errand))))
        return await outcome

    async def _do(self, errand: Errand) -> Value:
        with self._watch.busy():
            if isinstance(errand, CallServer) and self._servers:
                return await self._servers.call(errand)
            # A model may call several tools at once, and two edits of one file would undo each other.
            async with self._one_at_a_time:
                match errand:
                    case RunCommand() if self._bench:
                        return await self._bench.run(errand)
                    case WriteFile() if self._bench:
                        return await self._bench.write(errand)
                    case HandIn() if self._bench:
                        return await self._bench.hand_in(errand)
        raise Forbidden("This turn has no worktree. End it, and the task wakes you in one.")
