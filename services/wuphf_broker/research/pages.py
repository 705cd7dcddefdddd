"""A fetched page as a source."""

import codecs
from datetime import UTC, datetime

import webencodings

from wuphf_broker.research.fetching import Fetched
from wuphf_broker.uploads import read_apart
from wuphf_domain.errors import Invalid
from wuphf_domain.wiki.artifacts import Source
from wuphf_domain.wiki.ingestion import Found, LeftOut, Upload
from wuphf_domain.work.research import as_page, suffix_for


async def source_of(page: Fetched) -> Source:
    suffix, content = suffix_for(page.media_type), page.content
    if page.media_type.startswith("text/") and (encoding := webencodings.lookup(page.charset or "")):
        # The header outranks what the page itself says, and so does a byte-order mark.
        content = codecs.BOM_UTF8 + webencodings.decode(content, encoding)[0].encode()
    readings = await read_apart(Upload(name=f"page{suffix}"), content)
    for reading in readings:
        if isinstance(reading, Found):
            return as_page(reading.source, page.url, datetime.now(UTC))
    reasons = " ".join(each.reason for each in readings if isinstance(each, LeftOut))
    raise Invalid(f"The page cannot be read. {reasons} Try another source.")
