"""Python clients for an office's HTTP API, and what their commonest calls take and raise."""

from wuphf_client.client import AsyncOfficeClient, OfficeClient
from wuphf_domain.answers.lookup import LookupQuery
from wuphf_domain.errors import (
    Conflict,
    Forbidden,
    Invalid,
    NotFound,
    OfficeError,
    Unauthenticated,
    Unavailable,
)
from wuphf_domain.memory.recording import Claim
from wuphf_domain.wiki.artifacts import Source
from wuphf_domain.wiki.search import SearchQuery
from wuphf_domain.work.plans import Draft

__all__ = [
    "AsyncOfficeClient",
    "Claim",
    "Conflict",
    "Draft",
    "Forbidden",
    "Invalid",
    "LookupQuery",
    "NotFound",
    "OfficeClient",
    "OfficeError",
    "SearchQuery",
    "Source",
    "Unauthenticated",
    "Unavailable",
]
