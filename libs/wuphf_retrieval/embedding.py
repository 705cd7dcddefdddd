"""The embedding model as a service has it: loading in the background, loaded, failing, or turned off."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from wuphf_bus.settings import ProjectionSettings
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_retrieval.encoder import Encoder

log = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = 2, 300


class Embedding:
    def __init__(self, settings: ProjectionSettings, patience: float = 45) -> None:
        """The Hub's client may try for minutes. After `patience` seconds, the office stops counting on it."""
        self._settings = settings
        self._patience = patience
        self.is_wanted = settings.embedding_model.lower() != "none"
        self.encoder: Encoder | None = None
        self.problem = ""

    @property
    def is_loading(self) -> bool:
        return self.is_wanted and not (self.encoder or self.problem)

    async def load(self) -> None:
        """Keeps trying, since the network may come back."""
        wait = _FIRST_WAIT
        while self.is_wanted and self.encoder is None:
            loaded: Future[Encoder] = Future()
            loaded.set_running_or_notify_cancel()
            # Not in the default executor, whose threads a process waits for: a download may take minutes.
            threading.Thread(target=self._load, args=[loaded], daemon=True).start()
            loading = asyncio.wrap_future(loaded)
            await asyncio.wait([loading], timeout=self._patience)
            if not (loading.done() or self.problem):
                self.problem = (
                    f"The embedding model {self._settings.embedding_model} is still being fetched. "
                    "With no network, set WUPHF_EMBEDDING_MODEL to a folder, or to none."
                )
            try:
                self.encoder, self.problem = await loading, ""
            except Exception as error:
                self.problem = (
                    f"The embedding model {self._settings.embedding_model} cannot be loaded "
                    f"(WUPHF_EMBEDDING_MODEL): {one_line(str(error), 300)}"
                )
                log.warning(self.problem)
                await asyncio.sleep(wait)
                wait = min(2 * wait, _LONGEST_WAIT)

    def _load(self, loaded: Future["Encoder"]) -> None:
        try:
            # It takes half a second, which the first message should not wait for.
            from wuphf_retrieval.encoder import Encoder

            settings = self._settings
            loaded.set_result(
                Encoder(settings.embedding_model, settings.embedding_file, settings.model_cache)
            )
        except Exception as error:
            loaded.set_exception(error)
