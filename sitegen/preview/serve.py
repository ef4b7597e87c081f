"""`sitegen serve`: build, serve, and build again on every change until interrupted."""

import threading
import webbrowser
from contextlib import ExitStack, suppress

from sitegen.errors import UsageError
from sitegen.preview.live_site import LiveSite, Say
from sitegen.preview.server import Server
from sitegen.preview.watcher import Watcher
from sitegen.sources.collect import STDIN
from sitegen.sources.project import Request


def serve(request: Request, host: str, port: int, say: Say, *, open_browser: bool) -> None:
    if STDIN in request.paths:
        raise UsageError("standard input cannot be watched. Save it to a file, and serve that.")
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        site = LiveSite(request, say)
        server = cleanup.enter_context(Server(site, host, port))
        watcher = Watcher()
        cleanup.callback(watcher.stop)
        watcher.watch(site.inputs())
        watcher.wait(0)  # the first build sees all that came before it
        site.rebuild()
        watcher.watch(site.watched())
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        cleanup.callback(server.shutdown)
        say(f"Serving at {server.url} (Ctrl-C stops)", "")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        while True:
            # After an error the fix may be a file that is not watched yet, so the build is tried again regardless.
            if watcher.wait(1) or site.snapshot.error:
                site.rebuild()
                watcher.watch(site.watched())
