"""The web page, as the wheel's build left it."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from wuphf_domain.errors import NotFound

_BUILT = Path(__file__).parents[1] / "web" / "dist"


def serve_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    def index() -> FileResponse:
        if not (_BUILT / "index.html").is_file():
            raise NotFound("The web page has not been built. `make run` builds it.")
        # It names the assets of one release, so it must not outlive an upgrade.
        return FileResponse(_BUILT / "index.html", headers={"Cache-Control": "no-cache"})

    app.mount("/assets", StaticFiles(directory=_BUILT / "assets", check_dir=False))
