"""HTTP/1.1 over TLS on loopback, with a thread a connection. http.server would cost more than the answers do."""
import socket
import ssl
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from http import HTTPStatus
from io import BufferedReader
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True)
class Response:
    code: int
    body: bytes | Generator[bytes, None, None]
    content_type: str = "application/json"


def serve(tls: ssl.SSLContext, answer: Callable[[Request], Response]) -> int:
    """Returns the port."""
    listener = socket.create_server(("127.0.0.1", 0), backlog=256)

    def accept() -> None:
        while True:
            threading.Thread(target=converse, args=(listener.accept()[0], tls, answer), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return int(listener.getsockname()[1])


def converse(plain: socket.socket, tls: ssl.SSLContext, answer: Callable[[Request], Response]) -> None:
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(OSError), plain, tls.wrap_socket(plain, server_side=True) as secured, secured.makefile("rb") as reader:
        while request := read(reader):
            write(secured, answer(request))


def read(reader: BufferedReader) -> Request | None:
    words = reader.readline().decode().split()
    if len(words) != 3:
        return None
    headers = {}
    while line := reader.readline().strip():
        name, _, value = line.decode().partition(":")
        headers[name.lower()] = value.strip()
    path, _, query = words[1].partition("?")
    return Request(words[0], path, dict(parse_qsl(query)), headers, reader.read(int(headers.get("content-length", 0))))


def write(connection: socket.socket, response: Response) -> None:
    head = f"HTTP/1.1 {response.code} {HTTPStatus(response.code).phrase}\r\nContent-Type: {response.content_type}\r\n"
    if isinstance(response.body, bytes):
        connection.sendall(f"{head}Content-Length: {len(response.body)}\r\n\r\n".encode() + response.body)
        return
    connection.sendall(f"{head}Transfer-Encoding: chunked\r\n\r\n".encode())
    with closing(response.body) as chunks:
        for chunk in chunks:
            connection.sendall(b"%x\r\n%b\r\n" % (len(chunk), chunk))
    connection.sendall(b"0\r\n\r\n")
