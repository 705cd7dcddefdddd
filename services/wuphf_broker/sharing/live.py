"""What a guest is shown of a live event. One of a kind that is not named here is the owner's."""

from wuphf_broker.live import Activity, WikiChange
from wuphf_domain.office.messages import Message, Reacted
from wuphf_domain.office.roster import is_dm
from wuphf_domain.operations import Done
from wuphf_domain.payloads import Value
from wuphf_domain.sharing.guests import Role
from wuphf_domain.sharing.sight import for_outsiders, is_shared, is_shared_message, is_shared_request
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Task


def as_shared(data: Value, role: Role) -> Value | None:
    match data:
        case Message() if is_shared_message(data):
            return data
        case Reacted() if not is_dm(data.channel):
            return data
        case Task() if not is_dm(data.channel):
            return data if role == "member" else for_outsiders(data)
        case Request() if is_shared_request(data):
            return data
        case Activity() if not is_dm(data.channel):
            # A tool call's summary can name a notebook, or a command.
            return data.model_copy(update={"detail": ""})
        case WikiChange() if paths := tuple(filter(is_shared, data.paths)):
            return data.model_copy(update={"paths": paths})
        case Done():
            return data
        case _:
            return None
