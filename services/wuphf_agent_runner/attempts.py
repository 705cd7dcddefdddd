"""One attempt at a turn: whether it may run, the model's session, and how that ended."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from functools import partial

import httpx2

from wuphf_agent_runner.briefing import material_for
from wuphf_agent_runner.concluding import has_replied
from wuphf_agent_runner.errands import Hands
from wuphf_agent_runner.limits import exhausted_task_budget, rest_provider, stop_for_turn
from wuphf_agent_runner.parts import Parts
from wuphf_agent_runner.scene import Scene
from wuphf_agent_runner.watching import Canceled, Watch
from wuphf_bus.faults import patiently
from wuphf_bus.wakefulness import wakefulness
from wuphf_domain.errors import OfficeError, Refusal, Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office import steps
from wuphf_domain.office.desk import MAX_ATTEMPTS, Ending, Outcome
from wuphf_domain.office.own_shells import why_closed
from wuphf_domain.office.packets import Material, Packet, packet, reply_in
from wuphf_domain.office.prompts import prefix
from wuphf_domain.office.steps import MCP_PATH, TurnGrant, has_answered
from wuphf_domain.office.stops import Stop, after_sleep, before_retry
from wuphf_domain.office.toolbox import tools_for
from wuphf_domain.office.turn_log import TurnPrompted
from wuphf_domain.text import one_line
from wuphf_domain.work import course
from wuphf_providers import choose
from wuphf_providers.provider import Assignment, Finish, NoModel, Unreachable, UsageLimit

log = logging.getLogger(__name__)

_NETWORK_RETURNS_SECONDS = 60


async def attempt(parts: Parts, scene: Scene) -> tuple[Ending, str]:
    """How it ended, and the model's final text."""
    return await _Attempt(parts, scene).run()


class _Attempt:
    def __init__(self, parts: Parts, scene: Scene) -> None:
        self._parts = parts
        self._scene = scene
        self._watch = Watch(parts, scene)
        # None until a packet is handed to the model.
        self._packet: Packet | None = None

    async def run(self) -> tuple[Ending, str]:
        """An attempt that fails across a sleep is not counted."""
        before = wakefulness().woke_at()
        ending, reply = await self._try()
        if ending.outcome in ("failed", "retried") and wakefulness().woke_at() != before:
            return self._held_after_sleep(), ""
        return ending, reply

    async def _try(self) -> tuple[Ending, str]:
        parts, scene = self._parts, self._scene
        try:
            early, material = await patiently(
                lambda: asyncio.gather(self._ending_at_once(), material_for(parts, scene))
            )
            if early:
                return early, ""
            await patiently(self._reach_broker)
            finish = await self._watch.over(self._session(material))
        except Canceled:
            return self._ending("canceled"), ""
        except NoModel as advice:
            if isinstance(advice, Unreachable) and wakefulness().woke_within(_NETWORK_RETURNS_SECONDS):
                return self._held_after_sleep(), ""
            retry = self._retry(str(advice)) if isinstance(advice, Unreachable) else None
            return retry or self._ending("no_model", str(advice)), ""
        except UsageLimit as limit:
            rest = partial(rest_provider, parts, scene.config, scene.runtime.kind, limit, scene.origin)
            return self._held(await patiently(rest)), ""
        except Refusal as refusal:
            return self._ending("failed", refusal.message), ""
        except Unavailable as fault:
            return self._ending("retried", fault.message), ""
        except Exception as error:
            # Whatever went wrong, the desk must be cleared and the person told.
            log.exception("The turn of %s failed", scene.agent)
            finish = Finish(problem=f"{type(error).__name__}: {error}")
        return await self._judge(finish)

    async def _ending_at_once(self) -> Ending | None:
        parts, scene, turn = self._parts, self._scene, self._scene.turn
        if turn.is_canceled:
            return self._ending("canceled")
        if scene.is_stale:
            return self._ending("skipped", "The task had moved on.")
        if scene.runtime.has_own_shell and (why := why_closed(scene.post.member, turn.wake.trust)):
            return self._ending("failed", why)
        if turn.attempt > 1 and await has_replied(parts, turn):
            return self._ending("done")
        if turn.attempt > MAX_ATTEMPTS:
            return self._ending("failed", f"My turn was cut off {MAX_ATTEMPTS} times. See `/doctor`.")
        if (budget := await exhausted_task_budget(parts, scene)) and (task := scene.post.task):
            block = partial(course.over_budget, in_round=task.round, budget=budget)
            await parts.aggregates.change_task(task.id, derive_id(turn.id, "budget"), block, scene.origin)
            return self._ending("skipped", "The task has used its budget.")
        return self._held(stop) if (stop := await stop_for_turn(parts, scene)) else None

    async def _session(self, material: Material) -> Finish:
        parts, scene, post = self._parts, self._scene, self._scene.post
        provider = await asyncio.to_thread(choose, scene.runtime)
        tools = tools_for(post, scene.config)
        grant = TurnGrant(
            agent=scene.agent, turn=scene.turn, tools=tools, task=post.task and post.task.id, is_dm=post.is_dm
        )
        async with AsyncExitStack() as stack:
            with self._watch.busy():
                hands = await Hands.open(stack, parts, scene, self._watch, grant.attempt_id)
            self._packet = told = packet(post, scene.turn.wake, material, hands.notes)
            searches_web = post.may("search") and steps.WEB_SEARCH not in tools
            has_outside_text = searches_web or steps.quotes_a_source(told.text)
            grant = grant.model_copy(
                update={"server_tools": hands.server_tools, "has_outside_text": has_outside_text}
            )
            standing = prefix(post, tools, scene.roster, scene.handbook, scene.config)
            # Beside the session, which must not wait for it.
            stack.push_async_callback(asyncio.wait, [asyncio.create_task(self._keep(standing, told.text))])
            return await provider.run(
                Assignment(
                    agent=scene.agent,
                    prefix=standing,
                    packet=told.text,
                    mcp_url=parts.settings.web_url + MCP_PATH,
                    token=await stack.enter_async_context(parts.grants.token_for(grant)),
                    max_steps=scene.config.max_task_steps if post.is_on_task else scene.config.max_steps,
                    web_search=searches_web,
                    progress=self._watch,
                )
            )

    async def _keep(self, standing: str, told: str) -> None:
        turn = self._scene.turn
        prompted = TurnPrompted(turn_id=turn.id, attempt=turn.attempt, prefix=standing, packet=told)
        with suppress(OfficeError):
            await self._parts.bus.append(prompted, self._scene.origin)

    async def _judge(self, finish: Finish) -> tuple[Ending, str]:
        scene, turn = self._scene, self._scene.turn
        if finish.problem and scene.post.is_on_task:
            # No one is there to ask again, and what it has done so far is kept.
            return self._retry(finish.problem) or self._ending("failed", finish.problem), ""
        calls = await patiently(partial(self._parts.aggregates.tool_calls, scene.agent, turn))
        if has_answered(calls):
            return self._ending("done"), ""
        if finish.problem:
            return self._ending("failed", finish.problem), ""
        reply = reply_in(finish.text)
        if turn.wake.by_person and not (reply.strip() or any(call.is_visible for call in calls)):
            return self._ending("failed", "The model ended its turn without saying anything. Ask again."), ""
        return self._ending("done"), reply

    def _retry(self, problem: str) -> Ending | None:
        """For a task with attempts left. It waits first, so that a short outage does not use them up."""
        scene = self._scene
        if not scene.post.is_on_task or scene.turn.attempt >= MAX_ATTEMPTS:
            return None
        stop = before_retry(scene.turn.attempt, scene.config.task_retry_seconds, datetime.now(UTC))
        return self._ending("retried", problem).model_copy(update={"stop": stop})

    def _held_after_sleep(self) -> Ending:
        now = datetime.now(UTC)
        return self._held(after_sleep(wakefulness().woke_at() or now, now))

    def _held(self, stop: Stop) -> Ending:
        return self._ending("held", stop.advice).model_copy(update={"stop": stop})

    def _ending(self, outcome: Outcome, problem: str = "") -> Ending:
        runtime, task = self._scene.runtime, self._scene.post.task
        has_run = self._packet is not None and outcome != "no_model"
        return Ending(
            outcome=outcome,
            problem=one_line(problem, 600),
            read_through=self._packet.read_through if self._packet else None,
            offered=self._packet.offered if self._packet and has_run else (),
            task=task and task.id,
            provider=runtime.kind if has_run else "",
            model=runtime.model if has_run else "",
            usage=self._watch.usage,
        )

    async def _reach_broker(self) -> None:
        """A broker that is restarting would use up the turn's attempts within a second."""
        address = httpx2.URL(self._parts.settings.web_url)
        try:
            _, connection = await asyncio.open_connection(address.host, address.port or address.scheme)
        except OSError:
            raise Unavailable(f"The broker does not answer at {address}.") from None
        connection.close()
