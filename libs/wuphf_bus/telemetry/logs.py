"""One JSON object a line, with the chain of causes that it belongs to, and without secrets."""

import json
import logging
import os
import re
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime

from wuphf_domain.masking import mask, without

# Set by whoever takes up a request or a message, for the rest of that task.
correlation_id: ContextVar[str | None] = ContextVar("correlation_id", default=None)

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_SHORTEST_SECRET = 12


def start_logging(service: str, level: str, secrets: Mapping[str, str]) -> None:
    """Libraries are heard only from warnings up: below that, they quote what they send."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(service, {**_secret_variables(), **secrets}))
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.startswith("wuphf"))
    logging.basicConfig(level=level.upper(), handlers=[handler])
    logging.captureWarnings(True)


def log_line(service: str, level: str, message: str, **more: str | None) -> str:
    time = datetime.now(UTC).isoformat(timespec="milliseconds")
    fields = {"time": time, "level": level, "service": service, "message": message, **more}
    return json.dumps({name: value for name, value in fields.items() if value}, ensure_ascii=False)


class JsonLines(logging.Formatter):
    def __init__(self, service: str, secrets: Mapping[str, str]) -> None:
        super().__init__()
        self._service = service
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        return log_line(
            self._service,
            record.levelname.lower(),
            self._clean(record.getMessage()),
            logger=record.name,
            correlation_id=correlation_id.get(),
            exception=self._clean(self.formatException(record.exc_info)) if record.exc_info else None,
        )

    def _clean(self, text: str) -> str:
        return mask(without(text, self._secrets)).text


def _secret_variables() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET
    }
