"""The web page, as the wheel's build left it."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.gzip import GZipMiddleware

from wuphf_domain.errors import NotFound

_BUILT = Path(__file__).parents[1] / "web" / "dist"
# The page's own router takes it from there.
_SCREENS = (
    "channels",
    "agents",
    "inbox",
    "tasks",
    "wiki",
    "skills",
    "search",
    "usage",
    "health",
    "settings",
    "welcome",
    "join",
)


def serve_page(app: FastAPI) -> None:
    for path in ("/", *(f"/{screen}{rest}" for screen in _SCREENS for rest in ("", "/{rest:path}"))):
        app.add_api_route(path, _index, include_in_schema=False)
    app.mount("/assets", GZipMiddleware(StaticFiles(directory=_BUILT / "assets", check_dir=False)))


def _index() -> FileResponse:
    if not (_BUILT / "index.html").is_file():
        raise NotFound("The web page has not been built. `make run` builds it.")
    # It names the assets of one release, so it must not outlive an upgrade.
    return FileResponse(_BUILT / "index.html", headers={"Cache-Control": "no-cache"})
