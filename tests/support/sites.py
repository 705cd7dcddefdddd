"""Websites on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path.partition("?")[0], (404, {}, b""))
        status, headers, body = page() if callable(page) else page
        # A reader that has had enough hangs up.
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def local_site():
    """Its `pages` give a status, headers and a body for each path, or a function that does."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as site:
        site.pages, site.asked, site.host = {}, [], f"127.0.0.1:{site.server_port}"
        site.url = f"http://{site.host}"
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def html(title, body="", links=()):
    navigation = "".join(f'<a href="{link}">More</a>' for link in links)
    page = f"<title>{title}</title><nav>{navigation}</nav><main>{body}</main>"
    return 200, {"Content-Type": "text/html; charset=utf-8"}, page.encode()


def plain(text):
    return 200, {"Content-Type": "text/plain"}, text.encode()


def redirect(location):
    return 302, {"Location": location}, b""


ROASTERY = {
    "/robots.txt": plain("User-agent: *\nDisallow: /staff\n"),
    "/": html(
        "Tern Coffee",
        "<h1>Good mornings</h1><p>We roast coffee for small offices in Lisbon.</p>",
        ["/about", "/pricing", "/staff"],
    ),
    "/about": html("Our story", "<p>Mara Quill founded Tern Coffee in 2019, after ten years at sea.</p>"),
    "/pricing": html("Pricing", "<p>The office box costs €49 a month.</p>"),
    "/staff": html("Staff only", "<p>The code of the back door is on the fridge.</p>"),
}
