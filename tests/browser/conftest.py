"""Sites that are built once, and a reader to use them."""

import threading
import warnings
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import sitegen
from tests import support
from tests.browser.reader import PHONE, Reader
from tests.support import DEMO, FIXTURES, ROOT, log, r9700_logs, shared, write

LOAD_ERROR = "main: error: failed to load model 'x.gguf'\n"


@pytest.fixture
def reader(page):
    return Reader(page)


@pytest.fixture
def phone(reader):
    reader.page.set_viewport_size(PHONE)
    return reader


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Build a site from a path, or from {name: text}. In this process, since starting one takes a second."""

    def build_site(source):
        folder = tmp_path_factory.mktemp("site")
        path = write(folder / "logs", source) if isinstance(source, dict) else source
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return sitegen.build(path, output=folder / "site")

    return build_site


@pytest.fixture(scope="session")
def demo(build):
    return build(DEMO)


@pytest.fixture(scope="session")
def r9700(tmp_path_factory):
    """Both sources point at local copies, so nothing is fetched."""
    site = tmp_path_factory.mktemp("r9700") / "site"
    sources = f"--source=earlier={r9700_logs('earlier')}", f"--source=latest={r9700_logs()}"
    done = support.sitegen("build", "-c", ROOT / "data/r9700/sitegen.toml", *sources, "-o", site)
    assert done.returncode == 0, done.stderr
    return site


@pytest.fixture(scope="session")
def case(build):
    """Builds one of the small inputs that each show a fault."""
    return cache(lambda name: build(FIXTURES / "cases" / name))


@pytest.fixture(scope="session")
def repository(build):
    return cache(lambda name: build(shared(f"repositories/{name}")))


@pytest.fixture(scope="session")
def small(build):
    """Three models on three backends, with figures that are easy to check."""
    models = {
        "tiny-Q4_0": ("135.00 M", "0.10 GiB"),
        "mid-Q8_0": ("7.00 B", "7.00 GiB"),
        "big-Q4_0": ("70.00 B", "40.00 GiB"),
    }
    speeds = {
        "tiny-Q4_0": {"cuda": (4000, 200), "cuda__fast": (8000, 200), "vulkan": (2000, 100)},
        "mid-Q8_0": {"cuda": (1000, 50), "cuda__fast": (500, 50), "vulkan": (2000, 25)},
        "big-Q4_0": {"cuda": (100, 10), "cuda__fast": (100, 10)},
    }
    files = {
        f"{model}__{backend}.log": log(
            {"pp512": pp, "tg128": tg, "pp512 @ d4096": pp / 2, "tg128 @ d4096": tg / 2},
            params=models[model][0],
            size=models[model][1],
        )
        for model, by_backend in speeds.items()
        for backend, (pp, tg) in by_backend.items()
    }
    error = "ggml_vulkan: Device memory allocation of size 1073741824 failed.\n" + LOAD_ERROR
    return build({**files, "big-Q4_0__vulkan.log": error})


@pytest.fixture(scope="session")
def sweep(build):
    """One backend. Speed follows n_ubatch, and hardly n_batch, which has more values."""
    runs = [
        log({"pp512": ubatch + batch / 1024, "tg128": 50}, n_batch=batch, n_ubatch=ubatch)
        for batch in (1024, 2048, 4096, 8192)
        for ubatch in (128, 256, 512)
    ]
    return build({"sweep.md": "\n".join(runs)})


@pytest.fixture(scope="session")
def history(build):
    """Three campaigns, with every kind of change between the last two."""
    campaigns = {
        "May": {"up": 50, "down": 100},
        "June": {"up": 100, "down": 100, "same": 100, "broken": 100, "mended": None, "gone": 100},
        "July": {"up": 120, "down": 50, "same": 101, "broken": None, "mended": 100, "new": 100},
    }
    files = {
        f"{name}/{model}__cuda.log": log({"tg128": tps}, threads=16 if (name, model) == ("July", "down") else 8)
        if tps
        else LOAD_ERROR
        for name, models in campaigns.items()
        for model, tps in models.items()
    }
    config = "".join(f'[[source]]\npath = "{name}"\ncampaign = "{name}"\n' for name in campaigns)
    return build({**files, "sitegen.toml": config})


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def demo_url(demo):
    """The demo over HTTP, under a sub-path as on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=demo.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{demo.name}/"
        server.shutdown()
