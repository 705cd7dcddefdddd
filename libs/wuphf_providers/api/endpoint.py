"""What the models behind an API have in common."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from http import HTTPStatus

import httpx2
from pydantic_ai import RunUsage, exceptions
from pydantic_ai.capabilities import AgentCapability
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from wuphf_providers.api.conversation import Conversation, usage_of
from wuphf_providers.failures import Advice, Failure, out_of_steps, reset_time
from wuphf_providers.office_tools import certificates
from wuphf_providers.provider import Assignment, Finish

# A model can be very slow. The runner ends a wait that is silent for too long.
PATIENT = httpx2.Timeout(None, connect=10)
# The SDKs do not validate a reply, so JSON in another shape comes out of them as any of these.
MISSHAPEN = (AssertionError, AttributeError, LookupError, TypeError, ValueError)
NO_ANSWER = Failure("The model server's reply holds no answer.")

log = logging.getLogger(__name__)


class Endpoint(ABC):
    def __init__(self, model: Model, advice: Advice) -> None:
        self._model = model
        self._advice = advice
        self._conversation = Conversation(model)

    @abstractmethod
    def _settings(self, assignment: Assignment) -> ModelSettings: ...

    def _own_tools(self, assignment: Assignment) -> Sequence[AgentCapability[None]]:
        return ()

    async def run(self, assignment: Assignment) -> Finish:
        spent = RunUsage()
        try:
            settings, own_tools = self._settings(assignment), self._own_tools(assignment)
            return Finish(text=await self._conversation.hold(assignment, spent, settings, own_tools))
        except exceptions.UsageLimitExceeded:
            return Finish(problem=out_of_steps(assignment.max_steps))
        except exceptions.AgentRunError as error:
            failure = failure_of(error)
            if failure.is_unreachable and spent.requests:
                failure = Failure("The model server stopped answering.")
            return Finish(problem=self._advice.problem_of_turn(failure))
        except MISSHAPEN:
            log.exception("The model server's reply could not be read")
            return Finish(problem=self._advice.problem_of_turn(NO_ANSWER))
        finally:
            assignment.progress.spent(usage_of(spent))


def failure_of(error: exceptions.AgentRunError) -> Failure:
    if isinstance(error, exceptions.ModelConnectionError):
        return Failure(error.message, is_unreachable=True)
    if isinstance(error, exceptions.ModelHTTPError):
        return refusal(error.status_code, error.body, error.headers or {})
    # The library goes on to advise its programmer.
    return Failure(f"The model's answer could not be used: {error.message.partition(' Consider ')[0]}")


def refusal(status: int, body: object, headers: Mapping[str, str]) -> Failure:
    match body:
        case {"error": {"message": str(words)}} | {"message": str(words)} | {"error": str(words)}:
            body = words
    return Failure(f"The model server answered {status}: {body}", status, reset_time(headers))


def http_client() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(verify=certificates(), timeout=PATIENT, event_hooks={"response": [_no_waiting]})


def shown(url: str) -> str:
    """Without the password that a URL may hold."""
    return re.sub(r"//[^/]*@", "//", url)


async def _no_waiting(response: httpx2.Response) -> None:
    """Both SDKs would sleep through a rate limit, holding a place that another agent could use."""
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        response.headers["x-should-retry"] = "false"
