"""Ids that follow from their cause, so that doing a thing twice names the same effect twice."""

import hashlib
import json


def derive_id(*cause: object) -> str:
    return hashlib.sha256(json.dumps(cause, sort_keys=True).encode()).hexdigest()[:32]


def derive_number(text: str) -> int:
    """For ids by the million, which are quicker to store and to compare as positive 64-bit integers."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1
