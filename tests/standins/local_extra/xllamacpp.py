"""Stands in for xllamacpp in the local model's process, when this folder is on PYTHONPATH.

After its first four bytes, a model file holds the reply that the server gives to every call.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace


def CommonParams():  # noqa: N802
    parts = ("model", "cpuparams", "cpuparams_batch")
    return SimpleNamespace(**{name: SimpleNamespace() for name in parts})


class Server:
    def __init__(self, settings):
        if not (reply := Path(settings.model.path).read_text()[4:]):
            raise RuntimeError("Failed to init server")

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                known = self.headers["Authorization"].removeprefix("Bearer ") in settings.api_keys
                self.send_response(200 if known else 401)
                self.end_headers()
                choice = {"message": {"content": reply}, "finish_reason": "stop"}
                self.wfile.write(json.dumps({"choices": [choice]}).encode())

        server = HTTPServer((*settings.hostnames, settings.port), Handler)
        self.listening_address = "http://{}:{}".format(*server.server_address)
        print("Libraries print, too.")
        threading.Thread(target=server.serve_forever).start()
