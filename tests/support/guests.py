"""Someone who has joined by an invite, and a stand-in for cloudflared."""

import hashlib
import json
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx2

# On loopback, but not the address of the owner's page, whose port it can therefore share.
GATE = "127.0.0.2"
TUNNEL = "https://quiet-river-otter.trycloudflare.com"

# What cloudflared logs, by its source: `quick_tunnel.go` and `observer.go`.
_CLOUDFLARED = """#!{python}
import json, os, pathlib, signal, sys
folder = pathlib.Path({folder!r})
started = {{"pid": os.getpid(), "arguments": sys.argv[1:], "env": list(os.environ)}}
(folder / "started").write_text(json.dumps(started))
def log(line): print("2026-01-01T00:00:00Z", line, file=sys.stderr, flush=True)
log("INF Requesting new quick Tunnel on trycloudflare.com...")
if (folder / "refuse").exists():
    log('ERR Error unmarshaling QuickTunnel response: error code: 1015 status_code="429 Too Many Requests"')
    sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel"')
log("INF |  {url}  |")
log("INF Registered tunnel connection connIndex=0 location=ams01 protocol=quic")
signal.pause()
"""


class Visitor:
    """A browser of their own, with its cookies."""

    def __init__(self, base_url, headers=None):
        self.api = httpx2.Client(base_url=f"{base_url}/api", headers=headers, timeout=60, trust_env=False)

    @classmethod
    def joined(cls, office, name, **wish):
        invite = office.post("/share/invites", bind=GATE, **wish)
        visitor = cls(invite["url"].partition("/join/")[0])
        visitor.actor = visitor.knock(invite, display_name=name).raise_for_status().json()["actor"]
        visitor.slug = visitor.actor.partition(":")[2]
        return visitor

    def knock(self, invite, headers=None, **body):
        return self.api.post(urlsplit(invite["url"]).path, json=body, headers=headers)

    def get(self, route, **query):
        return self.api.get(route, params=query).raise_for_status().json()

    def post(self, route, **body):
        return self.api.post(route, json=body).raise_for_status().json()

    def say(self, channel, content, **more):
        return self.post("/messages", channel=channel, content=content, **more)["id"]


def events_of(stream):
    name = None
    for line in stream.iter_lines():
        field, _, value = line.partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)


class Cloudflare:
    def __init__(self, folder):
        self.folder = folder
        self.program = _CLOUDFLARED.format(python=sys.executable, folder=str(folder), url=TUNNEL).encode()
        self.download = (200, self.program)

    @property
    def started(self):
        return json.loads((self.folder / "started").read_text())

    def visitor(self, address):
        """As the edge passes a request on."""
        headers = {"Host": urlsplit(TUNNEL).hostname, "Origin": TUNNEL, "CF-Connecting-IP": address}
        return Visitor(self.started["arguments"][-1], headers)


@contextmanager
def cloudflare(folder):
    stand_in = Cloudflare(folder)

    class Releases(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = stand_in.download
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stand_in.environment = {
            "WUPHF_CLOUDFLARED_URL": f"http://127.0.0.1:{server.server_port}/cloudflared",
            "WUPHF_CLOUDFLARED_SHA256": hashlib.sha256(stand_in.program).hexdigest(),
        }
        yield stand_in
        server.shutdown()
