"""The guest book, as the door and the routes use it."""

from collections.abc import Callable
from datetime import UTC, datetime

from pydantic import SecretStr
from starlette.requests import HTTPConnection

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Unavailable
from wuphf_domain.sharing.guests import GUESTS_SUBJECT, Guest, GuestBook, GuestsChanged
from wuphf_domain.sharing.keys import Keys
from wuphf_domain.sharing.tries import Tries


class Guests:
    def __init__(self, aggregates: Aggregates, office_key: SecretStr) -> None:
        self.keys = Keys(office_key.get_secret_value())
        self.tries = Tries()
        self._aggregates = aggregates

    async def book(self) -> GuestBook:
        return _book((await self._aggregates.latest(GUESTS_SUBJECT, GuestsChanged))[0])

    async def change(self, decide: Callable[[GuestBook], GuestsChanged | None], origin: Origin) -> GuestBook:
        return _book(
            await self._aggregates.amend(
                GUESTS_SUBJECT, GuestsChanged, lambda last: decide(_book(last)), origin
            )
        )

    async def holder_of(self, request: HTTPConnection) -> Guest:
        """Read afresh for every request, so that a revocation holds at once on every broker."""
        cookie = request.cookies.get(self.keys.cookie_name, "")
        guest = self.keys.guest_of(book := await self.book(), cookie, datetime.now(UTC))
        if not (request.scope["state"].get("gate") or book.proxy):
            raise Unavailable("The owner is not sharing the office at this address just now.")
        return guest


def _book(last: GuestsChanged | None) -> GuestBook:
    return last.book if last else GuestBook()
