"""A throwaway Trino on free loopback ports, with an Iceberg catalog `lake` and a catalog `memory`.

It speaks plain HTTP to anybody, and HTTPS to `guarded`, who has a password, a token and a certificate.
"""

import base64
import contextlib
import hashlib
import hmac
import json
import os
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from .postgres import HOST, free_port, program
from .tools import conda_prefix

START_TIMEOUT_S = 300
PASSWORD = "sesame: 42"
TOKEN_KEY = b"0123456789abcdef" * 4
# Without the optimizing compiler and parallel collection, a short-lived server needs half the CPU.
JVM_FLAGS = [
    "-Xmx3G",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=256M",
    "-XX:+UseSerialGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dfile.encoding=UTF-8",
    "-Duser.timezone=UTC",
]


def write_properties(path, properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


def signed_token(user, key=TOKEN_KEY):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    claims = b".".join(encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, {"sub": user}))
    return (claims + b"." + encode(hmac.digest(key, claims, "sha256"))).decode()


def make_certificate(certificate, key):
    files = ["-newkey", "rsa:2048", "-noenc", "-keyout", key, "-out", certificate]
    names = ["-subj", "/CN=guarded", "-addext", f"subjectAltName=IP:{HOST}"]
    subprocess.run([program("openssl"), "req", "-x509", *files, *names], capture_output=True, check=True)


class Server:
    def __init__(self, folder):
        self.folder, self.port, self.tls_port = folder, free_port(), free_port()
        self.certificate, self.key = folder / "server.crt", folder / "server.key"

    def output(self, schema, **fields):
        """A profile's output."""
        address = {"host": HOST, "port": self.port, "user": "builder", "database": "lake"}
        return {"type": "trino", **address, "schema": schema, "threads": 2} | fields

    def query(self, sql, schema="main"):
        """Runs one statement and returns its rows, as tuples of what the protocol's JSON holds."""
        headers = {"X-Trino-User": "builder", "X-Trino-Catalog": "lake", "X-Trino-Schema": schema}
        request = urllib.request.Request(f"http://{HOST}:{self.port}/v1/statement", sql.encode(), headers)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        rows = []
        while request:
            with opener.open(request) as reply:
                page = json.load(reply)
            assert "error" not in page, page["error"]["message"]
            rows += map(tuple, page.get("data", []))
            request = page.get("nextUri")
        return rows

    def is_ready(self, nodes):
        """A node is active some seconds before it gets a catalog's work, so this reads a table too."""
        if self.query("select count(*) from system.runtime.nodes where state = 'active'") != [(nodes,)]:
            return False
        self.query("create schema if not exists ready")
        self.query("create table if not exists ready.probe as select 1 as id")
        return self.query("select id from ready.probe") == [(1,)]

    def await_nodes(self, processes):
        deadline = time.monotonic() + START_TIMEOUT_S
        while True:
            with contextlib.suppress(OSError, AssertionError):
                if self.is_ready(len(processes)):
                    return
            is_alive = all(process.poll() is None for process in processes)
            assert is_alive and time.monotonic() < deadline, (self.folder / "log").read_text()[-5000:]
            time.sleep(0.5)

    def prepare_log_in(self, etc):
        """Returns the coordinator's settings. One certificate serves the server, its authority and a user."""
        make_certificate(self.certificate, self.key)
        salt = os.urandom(16)
        digest = hashlib.pbkdf2_hmac("sha1", PASSWORD.encode(), salt, 1000, 64)
        files = {"password-authenticator.name": "file", "file.password-file": etc / "passwords"}
        write_properties(etc / "password-authenticator.properties", files)
        (etc / "passwords").write_text(f"guarded:1000:{salt.hex()}:{digest.hex()}\n")
        (etc / "token.key").write_bytes(base64.b64encode(TOKEN_KEY))
        (etc / "server.pem").write_text(self.key.read_text() + self.certificate.read_text())
        return {
            "http-server.https.enabled": "true",
            "http-server.https.port": self.tls_port,
            "http-server.https.keystore.path": etc / "server.pem",
            "http-server.https.truststore.path": self.certificate,
            "http-server.authentication.type": "certificate,password,jwt",
            "http-server.authentication.certificate.user-mapping.pattern": "CN=(.*)",
            "http-server.authentication.jwt.key-file": etc / "token.key",
            "http-server.authentication.allow-insecure-over-http": "true",
        }

    @contextlib.contextmanager
    def node(self, name, settings):
        prefix = conda_prefix("trino-server=434")
        installed, home = prefix / "opt/trino-server", self.folder / name
        (home / "plugin").mkdir(parents=True)
        for plugin in ("iceberg", "memory", "password-authenticators"):
            (home / "plugin" / plugin).symlink_to(installed / "plugin" / plugin)
        lake = {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "TESTING_FILE_METASTORE",
            "hive.metastore.catalog.dir": (self.folder / "lake").as_uri(),
        }
        write_properties(home / "etc/catalog/lake.properties", lake)
        write_properties(home / "etc/catalog/memory.properties", {"connector.name": "memory"})
        shared = {
            "node.environment": "test",
            "node.id": name,
            "node.bind-ip": HOST,
            "node.internal-address": HOST,
            "discovery.uri": f"http://{HOST}:{self.port}",
            "internal-communication.shared-secret": "only for tests",
            "http-server.log.enabled": "false",
            "task.concurrency": 2,
        }
        write_properties(home / "etc/config.properties", shared | settings)
        java = [prefix / "bin/java", *JVM_FLAGS, "-cp", f"{installed}/lib/*"]
        command = [*java, "-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"]
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(command, cwd=home, stdout=log, stderr=log)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


@contextlib.contextmanager
def running_server(separate_worker=False):
    with tempfile.TemporaryDirectory(prefix="lauter-trino-") as name, contextlib.ExitStack() as nodes:
        server = Server(Path(name))
        settings = {"coordinator": "true", "http-server.http.port": server.port}
        if separate_worker:
            worker = {"coordinator": "false", "http-server.http.port": free_port()}
            wanted = {
                "coordinator": settings | {"node-scheduler.include-coordinator": "false"},
                "worker": worker,
            }
        else:
            wanted = {"coordinator": settings | server.prepare_log_in(server.folder / "coordinator/etc")}
        server.await_nodes([nodes.enter_context(server.node(*node)) for node in wanted.items()])
        yield server
