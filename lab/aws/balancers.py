"""Network load balancers: an address and a name for each, and a relay for each listener."""

import contextlib
import socket
import threading
from pathlib import Path

from account import Account
from network import NET, run


def copy(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


class Balancers:
    def __init__(self, account: Account, names: Path) -> None:
        self._account = account
        self._names = names
        self._addresses: dict[str, str] = {}
        self._served: set[tuple[str, int]] = set()
        names.write_text("127.0.0.1 localhost\n")

    def follow(self) -> None:
        for listener in self._account.listeners():
            if listener.name not in self._addresses:
                address = self._addresses[listener.name] = f"{NET}.{200 + len(self._addresses)}"
                run("ip", "address", "add", f"{address}/32", "dev", "br0")
                with self._names.open("a") as names:
                    names.write(f"{address} {listener.name}\n")
            key = (listener.name, listener.port)
            if key not in self._served:
                self._served.add(key)
                server = socket.create_server((self._addresses[listener.name], listener.port))
                threading.Thread(target=self._accept, args=(server, key), daemon=True).start()

    def _accept(self, server: socket.socket, key: tuple[str, int]) -> None:
        while True:
            threading.Thread(
                target=self._relay, args=(server.accept()[0], key), daemon=True
            ).start()

    def _relay(self, client: socket.socket, key: tuple[str, int]) -> None:
        targets = [
            target
            for it in self._account.listeners()
            if (it.name, it.port) == key
            for target in it.targets
        ]
        with client:
            for target in targets:
                with (
                    contextlib.suppress(OSError),
                    socket.create_connection(target, timeout=1) as server,
                ):
                    server.settimeout(None)
                    # So that a client learns soon of a target that has lost its power.
                    server.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                    for option, value in [
                        (socket.TCP_KEEPIDLE, 2),
                        (socket.TCP_KEEPINTVL, 1),
                        (socket.TCP_USER_TIMEOUT, 10000),
                    ]:
                        server.setsockopt(socket.IPPROTO_TCP, option, value)
                    threading.Thread(target=copy, args=(client, server), daemon=True).start()
                    copy(server, client)
                    return
