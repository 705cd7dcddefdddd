"""Outside MCP clients and their tokens."""

from fastapi import APIRouter

router = APIRouter(tags=["clients"])
