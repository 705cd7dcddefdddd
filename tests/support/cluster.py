"""Three NATS servers in one cluster, which take only TLS and a password."""

import asyncio
import json
import secrets
import ssl
import subprocess
from contextlib import contextmanager

import nats

from wuphf_cli.ports import free_port
from wuphf_cli.servers.nats import NATS


class Cluster:
    def __init__(self, folder, authority):
        self._folder, self._authority, self._processes = folder, authority, {}
        self.password = secrets.token_hex()
        ports, routes = ({f"n{number}": free_port() for number in range(3)} for _ in range(2))
        self.urls = [f"tls://wuphf:{self.password}@localhost:{port}" for port in ports.values()]
        certificate = authority.issue_cert("localhost", "127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(pem := str(folder / "server.pem"))
        for name, port in ports.items():
            settings = {
                "server_name": name,
                "listen": f"127.0.0.1:{port}",
                "tls": {"cert_file": pem, "key_file": pem, "timeout": 30},
                "authorization": {"user": "wuphf", "password": self.password, "timeout": 30},
                "jetstream": {"store_dir": str(folder / name)},
                "cluster": {
                    "name": "office",
                    "listen": f"127.0.0.1:{routes[name]}",
                    "routes": [f"nats://127.0.0.1:{route}" for route in routes.values()],
                },
            }
            (folder / f"{name}.conf").write_text(json.dumps(settings, indent=2))
        self.names = list(ports)

    def start(self, name):
        files = (self._folder / f"{name}.{kind}" for kind in ("conf", "log"))
        self._processes[name] = subprocess.Popen(
            [NATS.fetch(), "--config", next(files), "--log", next(files)]
        )

    def kill(self, name):
        if process := self._processes.pop(name, None):
            process.kill()
            process.wait()

    def streams(self):
        """By name, how each is spread over the cluster. Nothing while the cluster cannot say."""

        async def ask():
            self._authority.configure_trust(trust := ssl.create_default_context())
            async with await nats.connect(self.urls, tls=trust) as client:
                return {info.config.name: info.cluster for info in await client.jetstream().streams_info()}

        try:
            return asyncio.run(ask())
        except (nats.errors.Error, TimeoutError):
            return {}


@contextmanager
def running_cluster(folder, authority):
    cluster = Cluster(folder, authority)
    try:
        for name in cluster.names:
            cluster.start(name)
        yield cluster
    finally:
        for name in cluster.names:
            cluster.kill(name)
