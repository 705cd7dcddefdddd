"""An office for the length of one command."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from wuphf_cli.choices import Provider
from wuphf_cli.home import Home
from wuphf_cli.office import SERVERS
from wuphf_cli.shared.starter import office_in
from wuphf_client import OfficeClient
from wuphf_domain.office.packs import NO_PACK


@contextmanager
def throwaway_office(
    provider: Provider, wiki: Mapping[str, bytes], pack: str = NO_PACK
) -> Iterator[tuple[Home, OfficeClient]]:
    """On private servers and a wiki of its own, whatever the settings name: those are the real office's."""
    for variable in (*(server.variable for server in SERVERS), "WUPHF_WIKI_DIR"):
        os.environ.pop(variable, None)
    os.environ["WUPHF_SHARED_PACK"] = pack
    # Here, where the first download can show its progress.
    for server in SERVERS:
        server.fetch()
    with tempfile.TemporaryDirectory(prefix="wuphf-") as folder:
        home = Home.at(Path(folder))
        for path, content in wiki.items():
            (file := home.path / "wiki" / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        with office_in(home, provider) as client:
            yield home, client
