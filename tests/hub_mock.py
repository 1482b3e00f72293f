"""A stand-in for Hugging Face on this machine. A model's name says how it answers."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tokenizer import samples

COMMIT = "1" * 40
FILES = {"tokenizer.json": samples.tokenizer_file("dna")}
REFUSALS = {
    "down": (503, {}),
    "busy": (429, {}),
    "gated": (403, {"X-Error-Code": "GatedRepo"}),
    "absent": (404, {"X-Error-Code": "RepoNotFound"}),
}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        is_listing = path.startswith("/api/models/")
        owner, model, *rest = path.removeprefix("/api/models").strip("/").split("/", 4)
        if model == "slow":
            self.server.closing.wait()
        elif model in REFUSALS and not (model == "gated" and is_listing):  # anyone may list a gated model's files
            self._answer(*REFUSALS[model])
        elif is_listing:
            files = [{"rfilename": name, "size": len(data)} for name, data in FILES.items()]
            self._answer(200, {}, json.dumps({"id": f"{owner}/{model}", "sha": COMMIT, "siblings": files}).encode())
        else:
            data = FILES[rest[-1]]
            self._answer(200, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(data).hexdigest()}, data)

    def do_HEAD(self):
        self.do_GET()

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def mock_hub(cache):
    """Yields the environment that points a new process at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
                "HF_HOME": str(cache),
                "NO_PROXY": "127.0.0.1",
            }
        finally:
            server.closing.set()
            server.shutdown()
