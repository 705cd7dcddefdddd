"""Keeping a connection to the gateway, and an ear on each session that is a member."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial

from wuphf_bridge.office import Office
from wuphf_bridge.openclaw.asking import Asking
from wuphf_bridge.openclaw.choosing import adopt, choose, sessions_of
from wuphf_bridge.openclaw.gateway import Gateway, opened
from wuphf_bridge.openclaw.hearing import Hearing
from wuphf_bridge.openclaw.identity import Identity
from wuphf_bridge.openclaw.protocol import AwaitsPairing
from wuphf_bridge.persisting import show_setback
from wuphf_bridge.transport import Found, Outgoing, RetryAfter, Transport
from wuphf_bus.envelope import Origin
from wuphf_domain.bridges.links import Link, Remote
from wuphf_domain.bridges.orders import Connect
from wuphf_domain.errors import Invalid, Refusal, Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office.config import Config
from wuphf_domain.office.messages import Message
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.openclaw.sessions import OPENCLAW, Session, unseat
from wuphf_domain.openclaw.settings import USUAL_URL

# The gateway drops events for a slow reader, so a session is also read unprompted.
_UNPROMPTED_SECONDS = 60
_PAIRING_SECONDS = _RETRY_SECONDS = 3
# A shorter outage is not worth a word in the channel.
_BLIP_SECONDS = 3


class OpenClaw(Transport):
    def __init__(self, office: Office, config: Config) -> None:
        super().__init__(office, config)
        self._url = config.openclaw_gateway_url or USUAL_URL
        self._gateway: Gateway | None = None
        self._hearings: dict[str, Hearing] = {}
        self._is_up, self._has_news = asyncio.Event(), asyncio.Event()
        self._stirred: set[str] = set()
        self._troubled: set[Link] = set()

    async def listen(self) -> None:
        for named in self.config.openclaw_bridges:
            await adopt(self.office, named)
        while True:
            try:
                async with self._opened(self._stir) as gateway:
                    await self._serve(gateway)
            except AwaitsPairing as refusal:
                # The owner approves at the gateway, which changes no setting here.
                await self.office.parts.connections.report(OPENCLAW, "refused", refusal.message)
                await asyncio.sleep(_PAIRING_SECONDS)

    def parts(self, message: Message) -> Sequence[str]:
        return [] if message.kind == "task" else [message.content]

    async def send(self, link: Link, outgoing: Outgoing) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._is_up.wait(), _BLIP_SECONDS)
        if (gateway := self._gateway) is None:
            words = f"@{link.member} cannot be reached just now, so this waits for it. `/connect` says why."
            await self.office.excuse(link, outgoing.message, words, f"{outgoing.key} waits")
            raise Unavailable("Its messages wait for the gateway.")
        # An answer can take long, and meanwhile nothing is wrong.
        await self.office.parts.connections.forget(link.connection)
        await Asking(self.office, gateway, self._hearing(link), outgoing).run()

    async def offers(self) -> Sequence[Remote]:
        async with self._opened() as gateway:
            return await sessions_of(gateway)

    async def find(self, order: Connect) -> Found:
        async with self._opened() as gateway:
            return await choose(self.office, gateway, order)

    async def linked(self, link: Link) -> None:
        self._has_news.set()

    async def unlinked(self, link: Link) -> None:
        self._hearings.pop(link.id, None)
        leave = partial(unseat, slug=link.member or "", request_id=derive_id("unseat", link.id))
        await self.office.parts.aggregates.change_roster(leave, Origin(SYSTEM))

    def _opened(
        self, on_stir: Callable[[str], None] = lambda _: None
    ) -> AbstractAsyncContextManager[Gateway]:
        """The owner's orders each open a socket, so that they do not wait for the listener's next try."""
        token = self.config.openclaw_token
        if not (token or self.config.openclaw_gateway_url or self.config.openclaw_bridges):
            raise Invalid("Set openclaw_token, or openclaw_gateway_url for a gateway that needs no token.")
        identity = Identity.kept_in(self.office.parts.settings.home / OPENCLAW / "identity.json")
        return opened(self._url, token.get_secret_value() if token else "", identity, on_stir)

    def _stir(self, session: str) -> None:
        self._stirred.add(session)
        self._has_news.set()

    def _hearing(self, link: Link) -> Hearing:
        return self._hearings.setdefault(link.id, Hearing(self.office, link))

    async def _serve(self, gateway: Gateway) -> None:
        gateway.reading.add_done_callback(lambda _: self._has_news.set())
        await self.office.is_up(self._url)
        self._gateway = gateway
        self._is_up.set()
        try:
            for link in await self.office.links():
                await self.office.may_be_mended(link)
            await self._hear_all(gateway)
        finally:
            self._gateway = None
            self._is_up.clear()

    async def _hear_all(self, gateway: Gateway) -> None:
        # By link, the session's full key, which is the one that events bear.
        subscribed: dict[str, str] = {}
        # By link, until when it is left alone after a setback, whatever news comes.
        resting: dict[str, float] = {}
        all_read_at = time.monotonic()
        while True:
            self._has_news.clear()
            gateway.check()
            stirred, self._stirred = self._stirred, set()
            if (now := time.monotonic()) - all_read_at >= _UNPROMPTED_SECONDS:
                all_read_at, subscribed = now, {}
            resting = {link_id: until for link_id, until in resting.items() if until > now}
            for link in await self.office.links():
                is_due = link.id not in subscribed or subscribed[link.id] in stirred
                if link.id in resting or not is_due:
                    continue
                if rest := await self._hear(gateway, link, subscribed):
                    resting[link.id] = time.monotonic() + rest
            next_look = min([all_read_at + _UNPROMPTED_SECONDS, *resting.values()])
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), next_look - time.monotonic())

    async def _hear(self, gateway: Gateway, link: Link, subscribed: dict[str, str]) -> float:
        """What is wrong with one session stops no other. Returns the seconds for which it must rest."""
        hearing, rest = self._hearing(link), 0.0
        try:
            if link.id not in subscribed:
                full = await gateway.ask("sessions.messages.subscribe", Session, key=link.remote.id)
                subscribed[link.id] = full.key
            await hearing.catch_up(gateway)
        except Refusal as refusal:
            self._troubled.add(link)
            await self.office.is_refused(link, refusal.message)
        except Unavailable as fault:
            gateway.check()
            self._troubled.add(link)
            await show_setback(self.office.parts, link.connection, fault, f"{link.describe()}: ")
            subscribed.pop(link.id, None)
            rest = max(_RETRY_SECONDS, fault.seconds if isinstance(fault, RetryAfter) else 0)
        else:
            if link in self._troubled:
                self._troubled.remove(link)
                await self.office.may_be_mended(link)
        hearing.stirred.set()
        return rest
