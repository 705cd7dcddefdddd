"""The real OpenClaw gateway on loopback, with a new HOME, a dummy token and a scripted model."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import httpx2

from tests.support.waiting import wait_for

TOKEN = "dummy-gateway-token"


def _settings(folder, port, model_url):
    model = {"id": "scripted", "name": "Scripted", "contextWindow": 200_000, "maxTokens": 4096}
    provider = {
        "baseUrl": f"{model_url}/v1",
        "apiKey": "dummy",
        "api": "openai-completions",
        "models": [model],
    }
    return {
        "gateway": {
            "mode": "local",
            "bind": "loopback",
            "port": port,
            "auth": {"mode": "token", "token": TOKEN},
            "http": {"endpoints": {"chatCompletions": {"enabled": True}}},
            "controlUi": {"enabled": False},
        },
        "models": {"providers": {"local": provider}, "catalogRefresh": {"enabled": False}},
        "agents": {
            "defaults": {
                "model": {"primary": "local/scripted"},
                "skipBootstrap": True,
                "heartbeat": {"every": "0m"},
            }
        },
        # It reaches for nothing outside.
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
        "discovery": {"mdns": {"mode": "off"}},
        "plugins": {"enabled": False},
        "memory": {"search": {"enabled": False}},
        "cron": {"enabled": False},
        "logging": {"file": str(folder / "gateway.log")},
        "tools": {"profile": "minimal"},
    }


@contextmanager
def real_gateway(folder, model_url):
    """Yields at once. It takes a while to listen: see `wait_until_ready`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / ".openclaw").mkdir(parents=True)
    (folder / ".openclaw" / "openclaw.json").write_text(json.dumps(_settings(folder, port, model_url)))
    switches = ("OPENCLAW_NO_RESPAWN", "OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_DISABLE_BONJOUR", "DO_NOT_TRACK")
    variables = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder)} | dict.fromkeys(
        switches, "1"
    )
    with (
        (folder / "gateway.out").open("w") as output,
        subprocess.Popen(
            ["openclaw", "gateway", "run"], env=variables, cwd=folder, stdout=output, stderr=output
        ) as process,
    ):
        try:
            yield RealGateway(folder, port, process)
        finally:
            process.terminate()


class RealGateway:
    def __init__(self, folder, port, process):
        self.url, self.http_url = f"ws://127.0.0.1:{port}", f"http://127.0.0.1:{port}"
        self._output, self._process = folder / "gateway.out", process

    def wait_until_ready(self):
        def is_ready():
            assert self._process.poll() is None, self._output.read_text()
            return httpx2.get(f"{self.http_url}/readyz", trust_env=False).is_success

        wait_for(is_ready, "ready gateway")
