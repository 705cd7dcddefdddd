"""Ids that follow from their cause, so that doing a thing twice names the same effect twice."""

import hashlib
import json


def derive_id(*cause: object) -> str:
    return hashlib.sha256(json.dumps(cause, sort_keys=True).encode()).hexdigest()[:32]
