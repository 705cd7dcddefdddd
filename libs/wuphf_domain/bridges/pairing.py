"""Pairing a chat: it asks, is told a code, and the owner gives that code to the office.

The code travels towards the owner. So it is no secret: all that it can do is name one chat, in which the
owner has read it, and only the owner can use it.
"""

import re
from datetime import datetime, timedelta

from pydantic import Field

from wuphf_domain.bridges.links import Remote
from wuphf_domain.errors import NotFound
from wuphf_domain.payloads import Value

# None that can be mistaken for another.
LETTERS, LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 8
_LASTS = timedelta(hours=1)
# Anyone can write to a bot.
_MOST_WAITING = 200


class Knock(Value):
    remote: Remote
    at: datetime


class Pairing(Value):
    waiting: dict[str, Knock] = Field(default_factory=dict)

    def knocked(self, remote: Remote, fresh_code: str, now: datetime) -> tuple["Pairing", str]:
        """A chat that asks again keeps its code."""
        valid = self._valid(now)
        code = next((code for code, knock in valid.items() if knock.remote.id == remote.id), fresh_code)
        others = [each for each in valid.items() if each[0] != code][-(_MOST_WAITING - 1) :]
        pairing = Pairing(waiting={**dict(others), code: Knock(remote=remote, at=now)})
        return pairing, f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"

    def chat_with(self, typed: str, now: datetime) -> Remote:
        if (knock := self._valid(now).get(re.sub(r"[\s`-]", "", typed).upper())) is None:
            # It is not quoted, since it may be the token.
            raise NotFound(
                "No chat has that pairing code. Each works once, for an hour. /start gives another."
            )
        return knock.remote

    def moved(self, old_id: str, new_id: str) -> "Pairing":
        waiting = dict(self.waiting)
        for code, knock in self.waiting.items():
            if knock.remote.id == old_id:
                waiting[code] = Knock(remote=Remote(id=new_id, title=knock.remote.title), at=knock.at)
        return Pairing(waiting=waiting)

    def without(self, remote: Remote) -> "Pairing":
        return Pairing(waiting={code: k for code, k in self.waiting.items() if k.remote.id != remote.id})

    def _valid(self, now: datetime) -> dict[str, Knock]:
        return {code: knock for code, knock in self.waiting.items() if now - knock.at < _LASTS}
