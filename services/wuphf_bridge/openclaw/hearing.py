"""Posting what one session has said since it was last heard."""

import asyncio
from dataclasses import replace

from wuphf_bridge.office import Incoming, Office
from wuphf_bridge.openclaw.gateway import Gateway
from wuphf_bus.envelope import Origin
from wuphf_domain.bridges.crossing import Place
from wuphf_domain.bridges.links import Link
from wuphf_domain.office.roster import DM_PREFIX
from wuphf_domain.openclaw.exchange import Exchange, Position, is_speech
from wuphf_domain.openclaw.transcript import Activity, Mark, Page, Row, Wire, before

_FIRST_PAGE, _PAGE = 10, 200


class _Whole(Wire):
    message: Row | None = None


class Hearing:
    def __init__(self, office: Office, link: Link) -> None:
        self.link = link
        self.member = link.member or ""
        self.stirred = asyncio.Event()
        # Until the first `catch_up`.
        self.position = Position(mark=Mark())
        self._office = office
        self._notes = office.notes.of(link.id)
        self._reading = asyncio.Lock()

    async def catch_up(self, gateway: Gateway) -> Activity:
        async with self._reading:
            page = await self._page(gateway, _FIRST_PAGE, 0)
            activity, rows = page.session_info, page.rows
            if noted := await self._notes.get("transcript"):
                self.position = Position.model_validate_json(noted)
            else:
                # What it said before it joined stays where it is.
                await self._reach(Position(mark=Mark.of(rows[-1]) if rows else Mark()))
            mark, offset = self.position.mark, 0
            while page.has_more and page.next_offset > offset and not mark.is_reached_by(rows):
                page = await self._page(gateway, _PAGE, offset := page.next_offset)
                rows = before(page.rows, rows)
            for row in mark.after(rows):
                if is_speech(row):
                    await self._post(gateway, row)
                await self._reach(self.position.past(row))
            return activity

    async def begin(self, exchange: Exchange) -> None:
        async with self._reading:
            await self._reach(Position(mark=self.position.mark, exchange=exchange))

    async def give_up(self) -> None:
        async with self._reading:
            await self._reach(self.position.at_stage("over"))

    async def _page(self, gateway: Gateway, limit: int, offset: int) -> Page:
        paging = {"offset": offset} if offset else {}
        return await gateway.ask("chat.history", Page, sessionKey=self.link.remote.id, limit=limit, **paging)

    async def _post(self, gateway: Gateway, row: Row) -> None:
        text = row.text
        if row.record.truncated:
            names = {"sessionKey": self.link.remote.id, "messageId": row.record.id}
            whole = (await gateway.ask("chat.message.get", _Whole, **names)).message
            text = whole.text if whole else f"{text}\n\n(The rest is only in OpenClaw.)"
        said = Incoming(row.record.id, text, place=Place(channel=DM_PREFIX + self.member))
        if asked := self.position.answered_by(row):
            cause = Origin(self.member, asked.chain, asked.cause, asked.trust)
            said = replace(said, place=asked.place, origin=cause)
        await self._office.hear(self.link, said)

    async def _reach(self, position: Position) -> None:
        await self._notes.put("transcript", position.model_dump_json())
        self.position = position
