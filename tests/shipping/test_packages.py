"""The wheel and the tarball work with nothing of the toolchain."""

import os
import ssl
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from harness import REPOSITORY, lauter_binary

pytestmark = [pytest.mark.heavy, pytest.mark.xdist_group("packages")]


def check_installation(lauter, folder):
    """The loader says which libraries it opens, so one from elsewhere shows even while it exists."""
    folder.mkdir()
    variables = {"HOME": str(folder), "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(folder / "loader")}
    subprocess.run([*lauter, "init", "shop"], cwd=folder, env=variables, check=True)
    for command in (["build"], ["docs", "generate"]):
        subprocess.run([*lauter, *command], cwd=folder / "shop", env=variables, check=True)
    assert (folder / "shop/target/index.html").exists()
    # Under `python -m`, the log begins with Python's own libraries.
    opened = "".join(log.read_text().partition("lib/lauter")[2] for log in folder.glob("loader.*"))
    assert "lib/lauter/libduckdb" in opened
    assert os.environ["LAUTER_TOOLCHAIN"] not in opened


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, REPOSITORY / "tools/dist/pack.py", lauter_binary(), folder], check=True)
    return folder


@pytest.fixture
def unpacked(packed, tmp_path):
    [tarball] = packed.glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    return next(tmp_path.glob("unpacked/*"))


@pytest.fixture
def secure_site(tmp_path):
    """Yields the URL of some rows, and the certificate that vouches for it."""
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    files = ["-newkey", "rsa:2048", "-noenc", "-keyout", key, "-out", certificate]
    names = ["-subj", "/CN=own", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", "req", "-x509", *files, *names], capture_output=True, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    (tmp_path / "rows.json").write_text('[{"id": 7}]')
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/rows.json", certificate
        server.shutdown()


def test_the_wheel_stands_alone(packed, tmp_path):
    environment = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin/pip", "install", "--no-index", *packed.glob("*.whl")], check=True)
    check_installation([environment / "bin/lauter"], tmp_path / "by_name")
    check_installation([environment / "bin/python", "-m", "lauter"], tmp_path / "as_module")


def test_the_tarball_stands_alone(unpacked, tmp_path):
    (tmp_path / "dbt").symlink_to(unpacked / "bin/lauter")
    check_installation([tmp_path / "dbt"], tmp_path / "linked")


def test_https_trusts_the_bundled_authorities_or_the_users(unpacked, secure_site, project):
    url, certificate = secure_site
    table = {
        "name": "rows",
        "config": {"meta": {"lauter": {"load": {"from": {"http": {"url": url}}, "mode": "replace"}}}},
    }
    project.write({"models/sources.yml": {"sources": [{"name": "raw", "tables": [table]}]}})

    def load(**variables):
        command = [unpacked / "bin/lauter", "load"]
        return subprocess.run(command, cwd=project.root, env=variables, capture_output=True, text=True)

    refused = load()
    assert refused.returncode == 1 and "certificate" in refused.stdout
    for name in ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"):
        assert load(**{name: str(certificate)}).returncode == 0
    with (unpacked / "lib/lauter/cacert.pem").open("a") as bundled:
        bundled.write(certificate.read_text())
    assert load().returncode == 0
    assert project.query("select id from raw.rows") == [(7,)]
