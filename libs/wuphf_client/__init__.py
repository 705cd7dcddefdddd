"""Python clients for an office's HTTP API, and what their commonest calls take and raise."""

from wuphf_client.client import AsyncOfficeClient, OfficeClient
from wuphf_domain.answers.lookup import LookupQuery
from wuphf_domain.errors import Conflict, NotFound, OfficeError, Unavailable
from wuphf_domain.memory.recording import Claim
from wuphf_domain.wiki.search import SearchQuery

__all__ = [
    "AsyncOfficeClient",
    "Claim",
    "Conflict",
    "LookupQuery",
    "NotFound",
    "OfficeClient",
    "OfficeError",
    "SearchQuery",
    "Unavailable",
]
