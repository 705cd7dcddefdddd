"""Notebooks, reviews and the archive."""

from fastapi import APIRouter

router = APIRouter(tags=["notebooks"])
