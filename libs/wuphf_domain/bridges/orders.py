"""What a broker asks of the bridge that is at work."""

from wuphf_domain.bridges.links import Remote
from wuphf_domain.ids import derive_id
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text

CONNECT_SUBJECT, DISCONNECT_SUBJECT, OFFERS_SUBJECT = "bridge.connect", "bridge.disconnect", "bridge.offers"


class Connect(Payload):
    TYPE = "wuphf.bridge.connect.v1"

    request_id: str
    actor: str
    transport: Slug
    # As the owner gave it: a pairing code, or a session's key.
    remote: Text
    channel: Slug | None = None
    # A transport that joins members chooses a name if the owner has not.
    member: Slug | None = None

    @property
    def subject(self) -> str:
        return CONNECT_SUBJECT

    @property
    def link_id(self) -> str:
        return derive_id(self.request_id, self.transport, self.remote, self.channel, self.member)[:8]


class Disconnect(Payload):
    TYPE = "wuphf.bridge.disconnect.v1"

    actor: str
    link: Text

    @property
    def subject(self) -> str:
        return DISCONNECT_SUBJECT


class AskOffers(Payload):
    TYPE = "wuphf.bridge.ask-offers.v1"

    transport: Slug

    @property
    def subject(self) -> str:
        return OFFERS_SUBJECT


class Offers(Value):
    offers: tuple[Remote, ...]
