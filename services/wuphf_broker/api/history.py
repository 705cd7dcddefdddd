"""A file's history, its changes, and going back."""

from fastapi import APIRouter

router = APIRouter(tags=["history"])
