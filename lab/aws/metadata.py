"""The instance metadata service, in its second version only."""

import json
import secrets
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from account import Account
from network import ADDRESS, METADATA_PORT

from hosts import Hosts


def serve(account: Account, hosts: Hosts) -> None:
    @cache
    def token_of(_: str) -> str:
        return secrets.token_urlsafe()

    @cache
    def facts_of(name: str) -> dict[str, str]:
        instance = account.instances()[name]
        role, keys = account.login(name)
        return {
            "instance-id": name,
            "local-ipv4": instance.address,
            "placement/availability-zone": instance.zone,
            "iam/security-credentials/": role,
            f"iam/security-credentials/{role}": json.dumps(
                {"Code": "Success", **keys}, indent=2, separators=(",", " : ")
            ),
        }

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self) -> None:
            is_right = (
                self.path == "/latest/api/token"
                and "X-aws-ec2-metadata-token-ttl-seconds" in self.headers
            )
            self.answer(*((200, token_of(self.client_address[0])) if is_right else (400, "")))

        def do_GET(self) -> None:
            if self.headers["X-aws-ec2-metadata-token"] != token_of(self.client_address[0]):
                self.answer(401, "")
                return
            facts = facts_of(hosts.instance_at(self.client_address[0]))
            fact = facts.get(self.path.removeprefix("/latest/meta-data/"))
            self.answer(*((200, fact) if fact else (404, "")))

        def answer(self, status: int, text: str) -> None:
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text.encode())

    server = ThreadingHTTPServer((ADDRESS, METADATA_PORT), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
