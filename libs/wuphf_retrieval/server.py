"""The connection to OpenSearch."""

import logging
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import opensearchpy
from opensearchpy import AsyncOpenSearch

from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import Positions

OFFICE_POSITION, WIKI_POSITION = "position-office", "position-wiki"


@contextmanager
def opensearch_faults() -> Iterator[None]:
    try:
        yield
    except (opensearchpy.AuthenticationException, opensearchpy.AuthorizationException):
        raise Unavailable("OpenSearch refuses the user and password in WUPHF_OPENSEARCH_URL.") from None
    except opensearchpy.ConnectionError as error:
        if isinstance(error.info, ssl.SSLError):
            raise Unavailable("OpenSearch's certificate is not trusted: set WUPHF_CA_FILE.") from error
        raise Unavailable("OpenSearch is not answering.") from error
    except opensearchpy.NotFoundError:
        raise Unavailable("The search index is being rebuilt.") from None
    except opensearchpy.RequestError:
        raise
    except opensearchpy.TransportError as error:
        raise Unavailable(f"OpenSearch cannot serve the office at the moment: {error.error}.") from error


@dataclass(frozen=True)
class Index:
    client: AsyncOpenSearch
    name: str

    async def positions(self, *, searchable: bool) -> Positions:
        """They are entries of the index itself, so they become searchable along with what they stand for."""
        realtime = "false" if searchable else "true"
        found = await self.documents([OFFICE_POSITION, WIKI_POSITION], realtime=realtime, request_timeout=5)
        office, wiki = (entry.get("_source", {}) for entry in found)
        return Positions.model_validate(office | wiki)

    async def documents(self, ids: list[str], **options: object) -> list[dict[str, Any]]:
        # Here a failure comes inside a success, so the client does not try again by itself.
        for _ in range(2):
            with opensearch_faults():
                found = await self.client.mget(index=self.name, body={"ids": ids}, params=dict(options))
            if not any("error" in entry for entry in found["docs"]):
                return list(found["docs"])
        raise Unavailable("The search index is not ready yet.")


@asynccontextmanager
async def open_index(url: str, name: str, ca_file: Path | None = None) -> AsyncIterator[Index]:
    """Does not wait for the server."""
    # It would log a traceback for every failed request; whoever waits says so once.
    logging.getLogger("opensearch").setLevel(logging.ERROR)
    # The one retry is for a kept connection that the server has closed, or an index that a rebuilt one has
    # replaced in mid-search.
    async with AsyncOpenSearch(
        url, timeout=60, max_retries=1, retry_on_status=(404, 500, 503), ca_certs=ca_file and str(ca_file)
    ) as client:
        yield Index(client, name)
