"""The connection to OpenSearch."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import opensearchpy
from opensearchpy import AsyncOpenSearch

from wuphf_domain.errors import Unavailable
from wuphf_domain.operations import Positions

OFFICE_POSITION, WIKI_POSITION = "position-office", "position-wiki"


@contextmanager
def opensearch_faults() -> Iterator[None]:
    try:
        yield
    except opensearchpy.ConnectionError as error:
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
        with opensearch_faults():
            found = await self.client.mget(
                index=self.name,
                body={"ids": [OFFICE_POSITION, WIKI_POSITION]},
                params={"realtime": "false" if searchable else "true", "request_timeout": 5},
            )
        if any("error" in entry for entry in found["docs"]):
            raise Unavailable("The search index is not ready yet.")
        office, wiki = (entry.get("_source", {}) for entry in found["docs"])
        return Positions.model_validate(office | wiki)


@asynccontextmanager
async def open_index(url: str, name: str) -> AsyncIterator[Index]:
    """Does not wait for the server."""
    # It would log a traceback for every failed request; whoever waits says so once.
    logging.getLogger("opensearch").setLevel(logging.ERROR)
    # The one retry is for a kept connection that the server has closed.
    async with AsyncOpenSearch(url, timeout=60, max_retries=1) as client:
        yield Index(client, name)
