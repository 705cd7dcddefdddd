"""Searching the web through the owner's SearXNG."""

import httpx2
from pydantic import BaseModel, ValidationError

from wuphf_domain.errors import OfficeError
from wuphf_domain.text import one_line

_SHOWN = 8


class _Result(BaseModel):
    url: str
    title: str = ""
    content: str | None = None


class _Results(BaseModel):
    results: list[_Result]


async def search_web(service_url: str, query: str) -> list[dict[str, str]]:
    try:
        async with httpx2.AsyncClient(timeout=25, trust_env=False) as client:
            address = f"{service_url.rstrip('/').removesuffix('/search')}/search"
            response = await client.get(address, params={"q": query, "format": "json"})
        results = _Results.model_validate_json(response.raise_for_status().content).results
    except (httpx2.HTTPError, httpx2.InvalidURL, ValidationError) as error:
        raise OfficeError(
            f"The search service failed ({type(error).__name__}). Tell the owner to check `searxng_url`, "
            "and that `json` is among its formats. You can still fetch pages."
        ) from None
    return [
        {
            "url": one_line(each.url, 500),
            "title": one_line(each.title),
            "text": one_line(each.content or "", 400),
        }
        for each in results[:_SHOWN]
    ]
