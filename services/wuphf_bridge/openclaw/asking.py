"""Giving a session one message, and seeing it through to its answer. It can be begun again at any point."""

import asyncio
import time
from contextlib import suppress

from wuphf_bridge.office import Office
from wuphf_bridge.openclaw.gateway import Gateway
from wuphf_bridge.openclaw.hearing import Hearing
from wuphf_bridge.transport import Outgoing, RetryAfter, Undeliverable
from wuphf_domain.bridges.crossing import Place
from wuphf_domain.errors import Invalid, Unavailable
from wuphf_domain.office import stops
from wuphf_domain.office.messages import MessagePosted, chat_subject
from wuphf_domain.office.own_shells import why_closed
from wuphf_domain.office.stops import Stop
from wuphf_domain.openclaw.exchange import Exchange, Run, told
from wuphf_domain.openclaw.transcript import Activity

# No event says that a session has become idle.
_LOOK_SECONDS = 1.5
# A gateway that has restarted takes a cut-off run up again within seconds.
_RECOVERY_SECONDS = 60


class _ReadAnew(RetryAfter):
    """After a wait, the pump judges the message again."""

    def __init__(self) -> None:
        super().__init__("It is about to go on.", 0)


class Asking:
    def __init__(self, office: Office, gateway: Gateway, hearing: Hearing, outgoing: Outgoing) -> None:
        self._office = office
        self._gateway = gateway
        self._hearing = hearing
        self._outgoing = outgoing
        self._key = outgoing.key
        self._place = Place.of(outgoing.message)
        self._begun_at = time.monotonic()

    async def run(self) -> None:
        """It waits for a busy session: the gateway would mix the message into the run, and so the answers."""
        while True:
            self._hearing.stirred.clear()
            activity = await self._hearing.catch_up(self._gateway)
            if self._stage == "over":
                return
            if not activity.has_active_run and (ended := await self._move_on(activity)):
                await self._give_up(ended)
                return
            await self._pause()

    @property
    def _stage(self) -> str | None:
        return self._hearing.position.stage_of(self._key)

    async def _move_on(self, activity: Activity) -> Run | None:
        """The run, if it has ended."""
        if self._stage == "asked":
            run = await self._gateway.ask("agent.wait", Run, runId=self._key, timeoutMs=0)
            may_recover = (
                activity.status == "running" and time.monotonic() - self._begun_at < _RECOVERY_SECONDS
            )
            return run if run.has_ended or not may_recover else None
        await self._sit_out_any_stop()
        run = await self._send()
        return run if run.has_ended else None

    async def _send(self) -> Run:
        """Again until the transcript shows it: the gateway's yes is not on disk, and it knows a repeat."""
        if self._stage is None:
            await self._hearing.begin(await self._exchange())
        session, text = self._hearing.link.remote.id, told(self._outgoing.message, self._hearing.member)
        try:
            return await self._gateway.ask(
                "sessions.send", Run, key=session, message=text, idempotencyKey=self._key
            )
        except Invalid as refusal:
            raise Undeliverable(refusal.message) from None

    async def _exchange(self) -> Exchange:
        """While it waited for a busy session, the message may have been purged, or the member closed."""
        message = self._outgoing.message
        event = await self._office.parts.bus.at(chat_subject(message.channel), MessagePosted, message.id)
        if event is None:
            raise Undeliverable("It is no longer in the office.")
        said = event.envelope
        member = (await self._office.parts.aggregates.roster()).members.get(self._hearing.member)
        is_purged = await self._office.parts.screen.cleared(event.payload.content) != message.content
        if is_purged or (member and why_closed(member, said.trust)):
            raise _ReadAnew
        return Exchange(
            key=self._key, place=self._place, chain=said.correlationid, cause=said.id, trust=said.trust
        )

    async def _give_up(self, run: Run) -> None:
        # The answer may have been written between the two questions.
        await self._hearing.catch_up(self._gateway)
        if self._stage != "over":
            await self._excuse(run.excuse(self._hearing.member), f"{self._key} unanswered")
            await self._hearing.give_up()

    async def _excuse(self, words: str, cause: str) -> None:
        await self._office.excuse(self._hearing.link, self._outgoing.message, words, cause)

    async def _sit_out_any_stop(self) -> None:
        if (stop := await self._stop()) is None:
            return
        await self._excuse(stop.advice, f"{stop.id} {self._place.channel}")
        while await self._stop():
            self._hearing.stirred.clear()
            await self._pause()
        raise _ReadAnew

    async def _stop(self) -> Stop | None:
        stored, slug = self._office.parts.aggregates, self._hearing.member
        if (member := (await stored.roster()).members.get(slug)) and member.disabled:
            return stops.disabled(slug, self._key)
        return stops.paused(pause) if (pause := (await stored.controls()).pause_of(slug)) else None

    async def _pause(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hearing.stirred.wait(), _LOOK_SECONDS)
        if self._office.parts.bus.drain.begun.is_set():
            raise Unavailable("The bridge is stopping.")
