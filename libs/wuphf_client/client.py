from wuphf_client.actions import ActionCalls
from wuphf_client.connection import AsyncConnection, Connection
from wuphf_client.knowledge import KnowledgeCalls
from wuphf_client.learning import LearningCalls
from wuphf_client.operating import OperatingCalls
from wuphf_client.sharing import SharingCalls
from wuphf_client.team import TeamCalls


class _Calls(TeamCalls, ActionCalls, KnowledgeCalls, LearningCalls, OperatingCalls, SharingCalls):
    pass


class OfficeClient(_Calls, Connection):
    """Every failure is an `OfficeError`. After `Unavailable`, repeat a call with the same `key`."""


class AsyncOfficeClient(_Calls, AsyncConnection):
    """The calls of `OfficeClient`, to be awaited."""
