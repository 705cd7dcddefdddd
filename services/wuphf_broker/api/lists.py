"""Lists of entities, as JSON or as CSV."""

import csv
import io
import re
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from wuphf_broker.api.dependencies import WithParts
from wuphf_domain.memory.lists import MOST_ROWS, EntityList, ListQuery, Selection

router = APIRouter(tags=["memory"])

# A spreadsheet would run it. A plain number, it may read as one.
_FORMULA = re.compile(r"(?![-+]?[\d.,]+$)\s*[=+@-]|[\t\r]")


@router.get("/entity/list")
async def list_entities(query: Annotated[ListQuery, Query()], parts: WithParts) -> EntityList:
    """Every entity of a kind whose current facts fit."""
    return await parts.memory.listed(query)


@router.get("/entity/list.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_entities(query: Annotated[Selection, Query()], parts: WithParts) -> Response:
    """All the rows; with `count_by`, the counts."""
    found = await parts.memory.listed(ListQuery(**dict(query), limit=MOST_ROWS))
    if found.counts is None:
        rows = [[row.name, row.slug, *map("; ".join, row.values.values())] for row in found.rows]
        table = [["name", "slug", *found.columns], *rows]
    else:
        table = [[str(query.count_by), "count"], *([value, str(n)] for value, n in found.counts.items())]
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in table
    )
    headers = {"Wuphf-Notices": quote(" ".join(found.notices)[:1000], safe=" ',.:")} if found.notices else {}
    # Without the mark, Excel takes UTF-8 for another encoding.
    return Response(file.getvalue().encode("utf-8-sig"), media_type="text/csv", headers=headers)
