"""Serve a live site over HTTP. Everything comes from memory, so no path can reach a file outside the site."""

import errno
import html
import ipaddress
import json
import os
import socket
import socketserver
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from sitegen.errors import SitegenError, UsageError
from sitegen.preview.live_site import LiveSite, Snapshot
from sitegen.render.assets import linked_script

_POLL_SECONDS = 25
# A table of our own, because on Windows the registry can give scripts a type that browsers refuse.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "xml": "application/xml",
    "json": "application/json",
    "svg": "image/svg+xml",
    "jpg": "image/jpeg",
    **{ending: f"image/{ending}" for ending in ("png", "jpeg", "gif", "webp", "avif")},
}
_WAITING_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>sitegen preview</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<main style="font: 15px/1.5 system-ui; max-width: 34rem; margin: 24vh auto; padding: 0 24px; overflow-wrap: anywhere">
<h1 style="font-size: 20px">Nothing to show yet</h1><p>{}</p><p>This page updates by itself. To make a log:</p>
<p><code>llama-bench -m model.gguf &gt; run.log 2&gt;&amp;1</code></p></main>"""


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share the port
    request_queue_size = 64

    def __init__(self, site: LiveSite, host: str, port: int) -> None:
        self.site, self.host = site, host.lower()
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, TypeError) as error:
            if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
                cause = "already in use" if error.errno == errno.EADDRINUSE else "not open to this user"
                raise SitegenError(
                    f"port {port} is {cause}. Choose another with --port, or --port 0 for any."
                ) from None
            raise UsageError(f"cannot listen on {host}: {error}. Give --host an address of this computer.") from None

    @property
    def url(self) -> str:
        host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        if ":" in host:
            host = f"[{host}]"
        return f"http://{host}:{self.server_address[1]}/"

    def accepts(self, header: str) -> bool:
        """Return whether a Host header names this computer.

        Refusing other names keeps a web page from reading the preview by pointing its name at this computer.
        """
        try:
            name = urlsplit(f"//{header}").hostname or ""
            if name in ("localhost", "127.0.0.1", "::1", self.host):
                return "@" not in header
            if ipaddress.ip_address(str(self.server_address[0])).is_loopback:
                return False
            computer = socket.gethostname().lower()
            return name in (computer, f"{computer}.local") or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if not self.server.accepts(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, f"Open the preview at {self.server.url}")
            return
        path, _, query = self.path.partition("?")
        name, site = unquote(path).removeprefix("/") or "index.html", self.server.site
        snapshot = site.snapshot
        if name == "__preview/state.json":
            shown = {key: values[0] for key, values in parse_qs(query).items()}
            snapshot = site.wait(shown.get("version", ""), shown.get("error", ""), _POLL_SECONDS)
            self._send(name, json.dumps({"version": snapshot.version, "error": snapshot.error or ""}).encode())
        elif name == "__preview/preview.js":
            self._send(name, linked_script("preview.js"))
        elif (content := _content(snapshot, name)) is not None:
            self._send(name, _with_preview(content, snapshot) if name.endswith(".html") else content)
        else:
            page = _with_preview(snapshot.files.get("404.html", b"Not found"), snapshot)
            self._send("404.html", page, HTTPStatus.NOT_FOUND)

    do_HEAD = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that reloads drops its open requests
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing: requests are not worth a line in the terminal."""

    def _send(self, name: str, content: bytes, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.send_response(status)
        self.send_header("Content-Type", _TYPES.get(name.rpartition(".")[2], "application/octet-stream"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        # Data files are scripts, which any page could load.
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)


def _content(snapshot: Snapshot, name: str) -> bytes | None:
    if not snapshot.files and name.endswith(".html"):
        return _WAITING_PAGE.format(html.escape(snapshot.waiting or "The site has not been built.")).encode()
    try:
        return snapshot.on_request[name]() if name in snapshot.on_request else snapshot.files.get(name)
    except SitegenError as error:
        return _WAITING_PAGE.format(html.escape(str(error))).encode()


def _with_preview(page: bytes, snapshot: Snapshot) -> bytes:
    """Return the page with the reloading script. It is added only here, so it cannot end up in a built site."""
    script = f'<script src="/__preview/preview.js" data-version="{snapshot.version}"></script>'
    return page.replace(b"default-src 'none';", b"default-src 'none'; connect-src 'self';", 1) + script.encode()
