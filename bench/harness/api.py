"""Calls to an API server. They do not use the product's client, so tuning that moves only what is measured."""
import base64
import http.client
import json
import math
import re
import ssl
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote, urlsplit

Json = dict[str, Any]
FAILURES = (RuntimeError, OSError, http.client.HTTPException, subprocess.SubprocessError)
CONNECTIONS = 16
WRITE_VERBS = {"POST", "PUT", "PATCH", "APPLY", "DELETE", "DELETECOLLECTION"}
# Heartbeats, and requests that store nothing.
NOT_WRITES = {"leases", "subjectaccessreviews", "selfsubjectaccessreviews", "tokenreviews", "serviceaccounts/token"}
DRY_RUN = " (dry run)"
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"


class Api:
    """One API server, with a keep-alive connection per thread."""

    def __init__(self, url: str, tls: ssl.SSLContext, token: str = "") -> None:
        self.url, self.tls, self.local = url, tls, threading.local()
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    @staticmethod
    def of(kubeconfig: str) -> "Api":
        """From a kubeconfig of the local fleet, which holds a client certificate."""
        view = ["kubectl", "--kubeconfig", kubeconfig, "config", "view", "--raw", "--flatten", "-o", "json"]
        config = json.loads(subprocess.check_output(view))
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        tls = ssl.create_default_context(cadata=base64.b64decode(cluster["certificate-authority-data"]).decode())
        with tempfile.NamedTemporaryFile(buffering=0) as pem:
            pem.write(b"\n".join(base64.b64decode(user[f"client-{part}-data"]) for part in ("certificate", "key")))
            tls.load_cert_chain(pem.name)
        return Api(cluster["server"], tls)

    def connect(self, timeout: float | None) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(urlsplit(self.url).netloc, timeout=timeout, context=self.tls)

    def exchange(self, method: str, path: str, body: Json | None = None, **headers: str) -> tuple[int, bytes]:
        if time.monotonic() - getattr(self.local, "used", -math.inf) > 25:  # the server may have hung up
            self.local.connection = self.connect(70)
        self.local.used = -math.inf  # not reusable unless this exchange completes
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        payload = None if body is None else json.dumps(body).encode()
        self.local.connection.request(method, path, payload, {**self.headers, "Content-Type": kind, **headers})
        response = self.local.connection.getresponse()
        data, self.local.used = response.read(), time.monotonic()
        return response.status, data

    def call(self, method: str, path: str, body: Json | None = None, **headers: str) -> bytes:
        status, data = self.exchange(method, path, body, **headers)
        if status >= 300:
            raise RuntimeError(f"{method} {self.url}{path}: {status} {data[:400].decode(errors='replace')}")
        return data

    def get(self, path: str, **headers: str) -> Json:
        answer: Json = json.loads(self.call("GET", path, None, **headers))
        return answer

    def send_all(self, method: str, requests: Iterable[tuple[str, Json]]) -> None:
        """As many at once as fleet-bench sends."""
        pool = ThreadPoolExecutor(CONNECTIONS)
        try:
            for call in [pool.submit(self.call, method, path, body) for path, body in requests]:
                call.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def items(self, path: str, accept: str = "application/json") -> Iterator[Json]:
        token = ""
        while True:
            page = self.get(f"{path}?limit=1000&continue={quote(token)}", Accept=accept)
            yield from page["items"] or []
            if not (token := page["metadata"].get("continue")):
                return

    def count(self, path: str) -> int:
        page = self.get(f"{path}?limit=1", Accept=METADATA_ONLY)
        return len(page["items"] or []) + int(page["metadata"].get("remainingItemCount", 0))

    def requests(self) -> Iterator[tuple[dict[str, str], int]]:
        """The server's own count of the requests that it has answered, with the labels of each."""
        for line in self.call("GET", "/metrics").split(b"\napiserver_request_total{")[1:]:
            labels, _, value = line.partition(b"\n")[0].decode().rpartition("} ")
            yield dict(re.findall(r'(\w+)="([^"]*)"', labels)), int(float(value))

    def writes(self) -> Counter[str]:
        """Write requests so far, by resource. Those that were refused or changed nothing count too."""
        counts: Counter[str] = Counter()
        for label, count in self.requests():
            resource = "/".join(filter(None, (label["resource"], label["subresource"])))
            if label["verb"] in WRITE_VERBS and resource not in NOT_WRITES:
                note = DRY_RUN if label.get("dry_run") else "" if label["code"].startswith("2") else " (refused)"
                counts[resource + note] += count
        return counts
