"""A way to a shared server that one office can be cut off from, while the others go on using it."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class _Forward(socketserver.BaseRequestHandler):
    def handle(self):
        relay = self.server
        if relay.tls:
            try:
                self.request = relay.tls.wrap_socket(self.request, server_side=True)
                relay.first_bytes.append(self.request.recv(65536))
            except OSError:
                return
        with suppress(OSError), socket.create_connection(relay.target) as far:
            relay.connections += [self.request, far]
            if not relay.is_cut:
                far.sendall(relay.first_bytes[-1] if relay.tls else b"")
                threading.Thread(target=_pump, args=[far, self.request], daemon=True).start()
                _pump(self.request, far)


def _pump(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
    # Also after a reset, which is how a killed process's connection may end.
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, url, tls):
        super().__init__(("127.0.0.1", 0), _Forward)
        # With a context, it ends TLS in the server's place, and keeps what each client says first.
        self.tls, self.first_bytes = tls, []
        far = urlsplit(url)
        self.target, self.connections, self.is_cut = (far.hostname, far.port), [], False
        self.url = url.replace(f"{far.hostname}:{far.port}", f"127.0.0.1:{self.server_address[1]}")

    @contextmanager
    def cut(self):
        self.is_cut = True
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self.is_cut = False


@contextmanager
def relay_to(url, tls=None):
    with Relay(url, tls) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
