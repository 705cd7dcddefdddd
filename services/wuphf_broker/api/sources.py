"""Sources: files and chat that become artifacts."""

from fastapi import APIRouter

router = APIRouter(tags=["sources"])
