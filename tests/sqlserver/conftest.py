import itertools
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from harness import Project
from harness.tools import python_prefix

HERE = Path(__file__).parent
PINS = ("sqlfluff==4.5.0", "sqlglot==30.22.0", "duckdb==1.5.1", "pytz==2026.6")
DATABASE_NUMBERS = itertools.count()


class ScriptedProject(Project):
    """Builds in the schema `dbo` of a database of its own, through the scripted driver."""

    def __init__(self, root, folder, port):
        self.folder, self.port = folder, port
        self.name = f"test_{next(DATABASE_NUMBERS)}"
        address = {"driver": str(folder / "libmsodbcsql.so"), "server": "127.0.0.1", "port": port}
        self.output = {"type": "sqlserver", **address, "database": self.name, "schema": "dbo", "user": "u"}
        (folder / f"{self.name}.journal").touch()
        super().__init__(root)
        self.env = {name: value for name, value in self.env.items() if not name.startswith("AZURE_")}

    def profile(self, **fields):
        return self.write(
            {"profiles.yml": {"test": {"target": "dev", "outputs": {"dev": self.output | fields}}}}
        )

    def refuse_logins(self, *errors):
        """Each is a state, a number and a message."""
        (self.folder / f"{self.name}.refusals").write_text(json.dumps(errors))

    def requests(self, *kinds):
        lines = (self.folder / f"{self.name}.journal").read_text().splitlines()
        return [request[1:] for request in map(json.loads, lines) if request[0] in kinds]

    def query(self, sql):
        shown = self.run("show", "--inline", sql, "--limit", -1, "--output", "json", "--quiet")
        return [tuple(row.values()) for row in json.loads(shown.stdout)["show"]]

    def unparsable(self, *planted):
        """The statements so far, and the planted ones, that sqlfluff rejects as T-SQL."""
        batches = [request[0] for request in self.requests("execute", "describe")] + list(planted)
        checked = subprocess.run(
            [python_prefix(*PINS) / "bin/python", "-B", HERE / "parse_tsql.py"],
            input=json.dumps(batches),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return json.loads(checked.stdout)


@pytest.fixture(scope="session")
def scripted_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripted")
    toolchain = Path(sys.prefix)
    compiler = [toolchain / "bin/g++", "-std=c++23", "-shared", "-fPIC", f"-I{toolchain}/include"]
    built = subprocess.run(
        [*compiler, HERE / "scripted_driver.cpp", "-o", folder / "libmsodbcsql.so"],
        capture_output=True,
        text=True,
    )
    assert built.returncode == 0, built.stderr
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [
            python_prefix(*PINS) / "bin/python",
            "-B",
            HERE / "scripted_server.py",
            str(listener.fileno()),
            folder,
        ]
        with subprocess.Popen(
            command,
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            env=os.environ | {"HOME": str(folder)},
        ):
            yield folder, listener.getsockname()[1]


@pytest.fixture
def project(tmp_path, scripted_server):
    """An empty project on the scripted connection."""
    return ScriptedProject(tmp_path / "project", *scripted_server)


@pytest.fixture
def twin(tmp_path, scripted_server):
    """A second one, with a database of its own."""
    return ScriptedProject(tmp_path / "twin", *scripted_server)
