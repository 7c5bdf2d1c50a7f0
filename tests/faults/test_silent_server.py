"""SIGTERM while the server, or the network before it, answers nothing at all."""

import contextlib
import signal
import socket
import threading

import pytest
from audit.marts import model
from faults.test_side_by_side import PATIENCE_S, on_postgres, started

from harness.postgres import HOST


class FallsSilent:
    """A relay before the test's own server. Once a client has sent `last_words` it passes on nothing more,
    on any connection, and closes none."""

    def __init__(self, port, last_words):
        self.server_port, self.last_words = port, last_words
        self.is_silent = threading.Event()
        self.listener = socket.create_server((HOST, 0))
        self.port = self.listener.getsockname()[1]
        self.sockets = [self.listener]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                ends = [self.listener.accept()[0]]
                self.sockets += ends
                if self.server_port is None:
                    self.is_silent.set()
                    continue
                ends.append(socket.create_connection((HOST, self.server_port)))
                self.sockets.append(ends[1])
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self.forward, args=pair, daemon=True).start()

    def forward(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                if self.last_words in data:
                    self.is_silent.set()
                if self.is_silent.is_set():
                    return
                sink.sendall(data)

    def close(self):
        for end in self.sockets:
            with end, contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def terminate_in_silence(project, relay, *arguments):
    with contextlib.closing(relay), started(project, *arguments) as process:
        assert relay.is_silent.wait(PATIENCE_S)
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE_S) == 2
        assert "error[interrupted]" in process.stdout.read()


def behind_relay(project, last_words):
    relay = FallsSilent(project.server.port, last_words)
    project.profile(port=relay.port, sslmode="disable", connect_timeout=0)
    return relay


@on_postgres
@pytest.mark.parametrize(
    ("last_words", "done"),
    [
        (b"application_name", []),
        (b"as in_the_model", ["first"]),
        (b"ROLLBACK", ["first"]),
        (b"as in_the_last_hook", ["first"]),
    ],
)
def test_the_results_so_far_are_written_and_retry_runs_the_rest(anywhere, last_words, done):
    second = "select 1 / {{ env_var('DIVISOR', 0) }} as in_the_model from {{ ref('first') }}"
    anywhere.configure({"on-run-end": ["select 1 as in_the_last_hook"]})
    anywhere.write(
        {"models/first.sql": "select 1 as id", "models/second.sql": model(second, materialized="table")}
    )
    terminate_in_silence(anywhere, behind_relay(anywhere, last_words), "build")
    statuses = anywhere.statuses()
    assert [name for name in ("first", "second") if statuses[name] == "success"] == done
    assert "Exit code 2" in anywhere.read("logs/dbt.log")
    anywhere.profile().run("retry", env={"DIVISOR": "1"})
    assert anywhere.query("select * from main.second") == [("1",)]


@on_postgres
def test_an_operation_is_reported_as_failed(anywhere):
    anywhere.write({"macros/m.sql": "{% macro m() %}{% do run_query('select 1 as unheard') %}{% endmacro %}"})
    terminate_in_silence(anywhere, behind_relay(anywhere, b"unheard"), "run-operation", "m")
    assert anywhere.statuses() == {"m": "error"}


@on_postgres
def test_a_load_ends_while_it_sends_rows(anywhere):
    table = {"name": "t", "config": {"meta": {"lauter": {"load": {"from": {"files": "t.csv"}}}}}}
    anywhere.write(
        {"models/s.yml": {"sources": [{"name": "raw", "tables": [table]}]}, "t.csv": "v\nunheard\n"}
    )
    terminate_in_silence(anywhere, behind_relay(anywhere, b"unheard"), "load")
    assert anywhere.statuses() == {"raw.t": "skipped"}


def test_an_engine_that_speaks_http_ends_while_it_connects(project):
    relay = FallsSilent(None, b"")
    project.profile(type="trino", host=HOST, port=relay.port, user="u", database="lake", schema="main")
    terminate_in_silence(project.write({"models/m.sql": "select 1 as id"}), relay, "run")
    assert project.statuses() == {"m": "skipped"}
