"""What is shared with everyone in the office. The rest is the owner's, even if an agent is asked for it."""

from wuphf_domain.errors import Forbidden
from wuphf_domain.office.commands import is_command
from wuphf_domain.office.messages import Message, MessagePosted
from wuphf_domain.office.roster import OWNER, SYSTEM, is_dm
from wuphf_domain.retrieval.scope import types_in
from wuphf_domain.text import one_line
from wuphf_domain.wiki.paths import ARTIFACTS, kind_of
from wuphf_domain.wiki.search import SearchQuery
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Task


def is_shared(path: str) -> bool:
    """Not notebooks, nor the logs that quote them: an agent keeps there what it was told in a DM."""
    return kind_of(path) == "page" or path.startswith(("team/", ARTIFACTS, "wiki/facts/"))


def check_shared(path: str) -> str:
    if not is_shared(path):
        raise Forbidden(f"'{one_line(path, 80)}' is not shared: pages, sources and facts are.")
    return path


def is_shared_message(message: Message | MessagePosted) -> bool:
    """Not the owner's commands, nor the office's answers, which tell of settings and of DMs."""
    is_ordered = message.sender == OWNER and is_command(message.content)
    is_steering = message.kind == "message" and (is_ordered or message.sender == SYSTEM)
    return not (is_dm(message.channel) or is_steering)


def is_shared_request(request: Request) -> bool:
    return request.kind != "secret" and not is_dm(request.channel)


def for_outsiders(task: Task) -> Task:
    """Tests print the code that they fail on, and a provider's fault can quote its settings."""
    hidden: dict[str, object] = {"note": "Its turn has failed."} if task.blocked_by == "failure" else {}
    if (evidence := task.evidence) and evidence.tests:
        tests = evidence.tests.model_copy(update={"output": "(For the owner and members.)"})
        hidden["evidence"] = evidence.model_copy(update={"tests": tests})
    return task.model_copy(update=hidden)


def without_notebooks(query: SearchQuery) -> SearchQuery:
    if not (types := [each for each in types_in(query) if each != "notebook"]):
        raise Forbidden("Notebooks are not shared.")
    return query.model_copy(update={"type": types})
