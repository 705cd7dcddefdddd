"""Loaded by the schemathesis command, which is told in the environment what the office holds."""

import json
import os
from random import Random
from urllib.parse import quote, unquote

import requests
import schemathesis

from tests.support.fuzzing.requests import SURROGATE, made_harmless, made_plausible, spiked
from tests.support.waiting import PATIENCE, wait_for

_KNOWN = json.loads(os.environ["WUPHF_TEST_KNOWN"])
_RANDOM = Random(os.environ["WUPHF_TEST_SEED"])


@schemathesis.hook
def before_call(context, case, kwargs):
    area = case.operation.path.split("/")[2]
    known = _KNOWN[""] | _KNOWN.get(area, {})
    parts = {name: getattr(case, name) for name in ("body", "query", "path_parameters")}
    parts = {name: part for name, part in parts.items() if part and isinstance(part, dict)}
    parts = made_plausible(parts, known, _RANDOM)
    if parts and _RANDOM.random() < 0.5:
        parts = spiked(parts, _RANDOM)
    for name, part in made_harmless(parts, _RANDOM).items():
        setattr(case, name, {k: _segment(v) for k, v in part.items()} if name == "path_parameters" else part)


def _segment(value):
    """Never one of dots, so that the request stays on its route."""
    return quote(unquote(str(value)).strip(".") or "x", safe="")


@schemathesis.serializer("application/json")
def as_json(context, value):
    if isinstance(value, bytes):
        return value
    return json.dumps(value).replace(json.dumps(SURROGATE)[1:-1], r"\ud800").encode()


@schemathesis.check
def no_lasting_server_error(context, response, case):
    """A 503 says to come back, as it may on a busy machine. It must not say so again once all is done."""
    status, text = response.status_code, response.text if response.status_code >= 500 else ""
    if status == 503:
        with requests.Session() as session:
            session.headers["Authorization"] = response.request.headers["Authorization"]
            address = f"{response.request.url.partition('/api/')[0]}/api/status"
            wait_for(lambda: session.get(address, timeout=PATIENCE).json()["idle"], "idle office")
            again = session.send(response.request, timeout=PATIENCE)
        status, text = again.status_code, again.text
    assert status < 500, f"{status}: {text}"
