"""The routes, put together."""

import warnings
from collections.abc import Collection
from importlib.metadata import version

from fastapi import FastAPI, Security
from fastapi.security import HTTPBearer
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from wuphf_broker.api import (
    actions,
    backups,
    bridges,
    clients,
    dead_letters,
    editing,
    entities,
    errors,
    events,
    facts,
    forgetting,
    handbook,
    history,
    joining,
    learning,
    lint,
    lists,
    messages,
    notebooks,
    onboarding,
    operations,
    requests,
    roster,
    search,
    sharing,
    skills,
    sources,
    steering,
    tasks,
    wiki,
)
from wuphf_broker.api.door import Door
from wuphf_broker.api.page import serve_page
from wuphf_domain.errors import Failure
from wuphf_domain.limits import REQUEST_BYTES
from wuphf_domain.throttle import Throttle


def create_app(hosts: Collection[str] = (), throttle: Throttle | None = None) -> FastAPI:
    """Serving it needs `app.state.parts`; describing it does not."""
    # FastAPI silences this about its own aliases, but not for models that are compiled on first use.
    warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)
    app = FastAPI(
        title="WUPHF",
        version=version("wuphf"),
        openapi_url="/api/openapi.json",
        # Those pages load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its log records would quote what was sent.
        telemetry={"logs": False, "operation_spans": False},
        generate_unique_id_function=lambda route: route.name,
        responses={"default": {"model": Failure, "description": "What went wrong, and what to do"}},
    )
    # This only describes the token. The door checks it.
    bearer = [Security(HTTPBearer(auto_error=False))]
    office = (roster, messages, events, clients, operations, dead_letters, backups, forgetting)
    team = (bridges, tasks, requests, actions, handbook, steering, onboarding)
    brain = (wiki, search, history, sources, notebooks, facts, entities, lists, lint, skills, learning)
    for feature in (*office, *team, *brain, editing, sharing, joining):
        app.include_router(feature.router, prefix="/api", dependencies=bearer)
    app.include_router(operations.open_router, prefix="/api")
    app.include_router(joining.open_router, prefix="/api")
    app.state.hosts = hosts
    serve_page(app)
    for kind in errors.HANDLED:
        app.add_exception_handler(kind, errors.handle)
    # For a body that does not declare its length.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=REQUEST_BYTES)
    app.add_middleware(Door, hosts=hosts, throttle=throttle)
    return app
