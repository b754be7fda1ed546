"""A server of the tests' own, on a free port of this machine."""

import http.client
import json
import re
import socket
import subprocess
import urllib.parse

from harness import ESKER, Case

SLOW = "height = erode(99 * perlin(wavelength: 99), cell: 1m)\nplain = x"


def slow_tile(number):
    """In SLOW, each of its samples needs erosion of its own, so it takes an age, in steps that can be cancelled."""
    return f"/chunks/0/16/{number}/0"


class Server:
    def __init__(self, folder, *words):
        self.messages = folder / "messages.txt"
        with self.messages.open("a") as messages:
            self.process = subprocess.Popen([ESKER, "serve", "--port", "0", *words], cwd=folder, text=True,
                                            stdout=subprocess.PIPE, stderr=messages)
        with self.process.stdout as results:
            self.url = results.readline().strip()
        assert self.url, self.messages.read_text()
        self.address = ("127.0.0.1", urllib.parse.urlsplit(self.url).port)

    def stop(self):
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0, self.messages.read_text()[-3000:]
        finally:
            self.process.kill()

    def connect(self):
        return http.client.HTTPConnection(*self.address, timeout=60)

    def get(self, path, method="GET", **headers):
        """The response, with its `body`. In a header's name, _ stands for -."""
        connection = self.connect()
        connection.request(method, path, headers={name.replace("_", "-"): text for name, text in headers.items()})
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def json(self, path):
        return json.loads(self.get(path).body)

    def send(self, data):
        """Opens a connection and sends bytes as they are."""
        connection = socket.create_connection(self.address, timeout=60)
        connection.sendall(data)
        return connection

    def ask(self, path):
        """Sends a request, and leaves its answer unread."""
        return self.send(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode())

    def metric(self, name):
        return float(re.search(rf"^esker_{name} (\S+)$", self.get("/metrics").body.decode(), re.M)[1])


def status_of(connection):
    with connection, connection.makefile("rb") as answer:
        return int(answer.readline().split()[1])


class ServerCase(Case):
    def serve(self, *words):
        server = Server(self.folder, *words)
        self.addCleanup(server.stop)
        return server
