"""Reads its settings as a line of JSON, prints each member's URL, and serves until its input ends."""
import json
import ssl
import sys

from .discovery import Discovery
from .member import Member
from .server import serve


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(settings["certificate"], settings["key"])
    discovery = Discovery(settings["version"], settings["groups"])
    ports = {name: serve(tls, Member(discovery, settings["token"]).answer) for name in settings["members"]}
    print(json.dumps({name: f"https://127.0.0.1:{port}" for name, port in ports.items()}), flush=True)
    sys.stdin.read()


main()
