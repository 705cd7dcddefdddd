"""The gateway's frames, the answer to its challenge, and what its errors mean for the owner."""

import sys
from importlib.metadata import version
from typing import Any

from pydantic import Field

from wuphf_bridge.openclaw.identity import Identity
from wuphf_bridge.transport import RetryAfter
from wuphf_domain.errors import Forbidden, Invalid, OfficeError, Unauthenticated, Unavailable
from wuphf_domain.openclaw.transcript import Wire
from wuphf_domain.text import one_line

PROTOCOL = 4
_CLIENT, _MODE, _ROLE, _FAMILY = "gateway-client", "backend", "operator", "wuphf"
# Not `operator.admin`, with which a message could change the gateway's own settings.
_SCOPES = ("operator.read", "operator.write")


class Details(Wire):
    code: str = ""
    request_id: str = ""
    expected_protocol: int | None = None


class Problem(Wire):
    code: str = ""
    message: str = ""
    details: Details = Details()
    retryable: bool = False
    retry_after_ms: float = Field(default=0, ge=0, allow_inf_nan=False)

    def as_error(self) -> OfficeError:
        cause, words = self.details.code, one_line(self.message or self.code, 300).rstrip(".")
        if cause == "PAIRING_REQUIRED" or self.code == "NOT_PAIRED":
            return AwaitsPairing(one_line(self.details.request_id, 64))
        if self.retry_after_ms:
            return RetryAfter(f"The gateway asks for a pause: {words}.", self.retry_after_ms / 1000)
        if self.retryable or self.code == "UNAVAILABLE" or cause == "AUTH_RATE_LIMITED":
            return Unavailable(f"The gateway is not ready: {words}.")
        if cause.startswith(("AUTH_TOKEN", "AUTH_PASSWORD", "AUTH_REQUIRED", "AUTH_UNAUTHORIZED")):
            return Unauthenticated(
                "The gateway refuses the token. Set openclaw_token to gateway.auth.token in openclaw.json."
            )
        if cause == "PROTOCOL_MISMATCH":
            theirs = self.details.expected_protocol or "another"
            return Forbidden(f"WUPHF speaks protocol {PROTOCOL}, and the gateway {theirs}. Update the older.")
        kind = Invalid if self.code == "INVALID_REQUEST" else Forbidden
        return kind(f"The gateway refuses: {words}.")


class AwaitsPairing(Forbidden):
    def __init__(self, request: str) -> None:
        super().__init__(
            "This office awaits pairing. On the gateway's machine, check `openclaw devices list`, "
            f"and run `openclaw devices approve {request or 'REQUEST'}`."
        )


class Frame(Wire):
    type: str
    id: str = ""
    ok: bool = False
    event: str = ""
    payload: Any = None
    error: Problem = Problem()


class Challenge(Wire):
    nonce: str
    ts: int


def greeting(challenge: Challenge, identity: Identity, token: str) -> dict[str, Any]:
    """It is signed at the gateway's time, so the two clocks need not agree."""
    signed = (
        *("v3", identity.device_id, _CLIENT, _MODE, _ROLE, ",".join(_SCOPES)),
        *(str(challenge.ts), token, challenge.nonce, sys.platform, _FAMILY),
    )
    return {
        "minProtocol": PROTOCOL,
        "maxProtocol": PROTOCOL,
        "client": {
            "id": _CLIENT,
            "displayName": "WUPHF",
            "version": version("wuphf"),
            "platform": sys.platform,
            "deviceFamily": _FAMILY,
            "mode": _MODE,
        },
        "role": _ROLE,
        "scopes": _SCOPES,
        "auth": {"token": token} if token else {},
        "device": {
            "id": identity.device_id,
            "publicKey": identity.public_key,
            "signature": identity.sign("|".join(signed)),
            "signedAt": challenge.ts,
            "nonce": challenge.nonce,
        },
    }
