"""Tests the loaded image `relata:latest` with the bytes that MELT's MatcherHTTPCall sends."""

import http.client
import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

IMAGE = "relata:latest"
BOUNDARY = "k3Zp-Qv7LmT0aXw9bYc2NdE5fGh8"
CHUNK = 4096


def docker(*arguments: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(["docker", *arguments], input=stdin, stdout=subprocess.PIPE, check=True).stdout


def melt_request(parts: dict[str, bytes], connection: str = "Keep-Alive") -> bytes:
    head = (
        "POST /match HTTP/1.1\r\nTransfer-Encoding: chunked\r\n"
        f"Content-Type: multipart/form-data; boundary={BOUNDARY}\r\nHost: 127.0.0.1\r\nConnection: {connection}\r\n"
        "User-Agent: Apache-HttpClient/4.5.14 (Java/17.0.15)\r\nAccept-Encoding: gzip,deflate\r\n\r\n"
    )
    body = b"".join(
        f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"; filename="{name}.rdf"\r\n'
        "Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: binary\r\n\r\n".encode()
        + content
        + b"\r\n"
        for name, content in parts.items()
    )
    body += f"--{BOUNDARY}--\r\n".encode()
    chunks = [body[start : start + CHUNK] for start in range(0, len(body), CHUNK)] + [b""]
    return head.encode() + b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in chunks)


def send(port: int, request: bytes) -> tuple[int, bytes]:
    with socket.create_connection(("127.0.0.1", port), timeout=600) as connection:
        connection.sendall(request)
        response = http.client.HTTPResponse(connection)
        response.begin()
        return response.status, response.read()


def parts_of(case: Path) -> dict[str, bytes]:
    return {name: (case / f"{name}.rdf").read_bytes() for name in ("source", "target")}


def by_command_line(case: Path) -> bytes:
    mount = f"type=bind,source={case.resolve()},target=/case,readonly"
    files = ("/case/source.rdf", "/case/target.rdf")
    return docker("run", "--rm", "--network=none", "--mount", mount, IMAGE, "match", "--quiet", "--homes=auto", *files)


@contextmanager
def container(*options: str) -> Iterator[str]:
    name = docker("run", "--detach", *options, IMAGE).decode().strip()
    try:
        for _ in range(100):
            logs = subprocess.run(["docker", "logs", name], capture_output=True, check=True).stderr
            if b"listening" in logs:
                break
            time.sleep(0.1)
        yield name
        docker("stop", name)
        assert docker("wait", name).strip() == b"0", "SIGTERM did not end it cleanly"
    finally:
        docker("rm", "--force", name)


def server_memory(name: str) -> int:
    """The resident KiB of the server, whose workers last for one request each."""
    found = re.search(rb"VmRSS:\s*(\d+)", docker("exec", name, "cat", "/proc/1/status"))
    assert found
    return int(found[1])


def test_load(name: str, port: int, parts: dict[str, bytes], expected: bytes) -> None:
    broken = [
        melt_request({"source": parts["source"]}),
        melt_request(parts | {"source": parts["source"][:-40]}),
        melt_request(parts | {"target": bytes(range(256))}),
        melt_request(parts | {"inputAlignment": b"<unclosed>"}),
        melt_request(parts).replace(f"boundary={BOUNDARY}".encode(), b"boundary=other"),
    ]

    def check(number: int) -> None:
        if number % 2:
            status, reason = send(port, broken[number // 2 % len(broken)])
            assert status == 400 and reason.strip(), (number, status, reason)
        else:
            assert send(port, melt_request(parts)) == (200, expected), number

    with ThreadPoolExecutor(8) as clients:
        list(clients.map(check, range(40)))
        before = server_memory(name)
        list(clients.map(check, range(40, 200)))
    after = server_memory(name)
    print(f"200 requests from 8 clients, half malformed: {before} KiB after 40, {after} KiB at the end")
    assert after < before + 8192
    assert not docker("exec", name, "find", "/tmp", "-mindepth", "2"), "uploads were left behind"


def main(tracks: list[Path]) -> None:
    notices = docker("run", "--rm", "--network=none", "--entrypoint=ls", IMAGE, "-R", "/opt/relata/licences").split()
    assert {b"CRATES.txt", b"MODELS.md", b"LGPL-3", b"relata.tar.gz"} <= set(notices), "the image lacks its notices"
    config = json.loads(docker("image", "inspect", IMAGE))[0]["Config"]
    assert list(config["ExposedPorts"]) == ["8080/tcp"] and config["User"].split(":")[0] not in ("", "0", "root")
    cases = [source.parent for track in tracks for source in sorted(track.glob("*/source.rdf"))]
    expected = {case: by_command_line(case) for case in cases}
    small = cases[0]
    assert b"<Cell>" in expected[small]

    with container("--publish", "127.0.0.1::8080") as name:
        port = int(docker("port", name, "8080").split(b":")[-1])
        for case in cases:
            assert send(port, melt_request(parts_of(case))) == (200, expected[case]), case
            print(f"{case.name}: the same bytes as the command line")
        test_load(name, port, parts_of(small), expected[small])

    with container("--network=none") as name:
        relay = "exec 3<>/dev/tcp/127.0.0.1/8080 && cat >&3 && cat <&3"
        reply = docker("exec", "--interactive", name, "bash", "-c", relay, stdin=melt_request(parts_of(small), "close"))
        assert reply.startswith(b"HTTP/1.1 200") and reply.endswith(expected[small])
        print("It works with no network.")


if __name__ == "__main__":
    main([Path(track) for track in sys.argv[1:]])
