"""A throwaway PgBouncer on a free loopback port, before a test's own Postgres server."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness.postgres import HOST, Server, free_port
from harness.tools import debian_prefix


def installation():
    """The program on PATH, or else Debian's, and the variables that it needs."""
    if found := shutil.which("pgbouncer"):
        return found, {}
    prefix = debian_prefix("pgbouncer")
    return prefix / "usr/sbin/pgbouncer", {
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, prefix.glob("usr/lib/*-linux-gnu")))
    }


@contextlib.contextmanager
def running_pooler(server, users, **settings):
    """Yields a `Server` that stands for the pooler. `settings` go into its section of pgbouncer.ini."""
    program, variables = installation()
    with tempfile.TemporaryDirectory(prefix="lauter-pgbouncer-") as name:
        folder = Path(name)
        pooler = Server(free_port(), folder)
        own = {"listen_addr": HOST, "listen_port": pooler.port, "unix_socket_dir": ""}
        own |= {"auth_type": "trust", "auth_file": folder / "users", "pool_mode": "transaction"}
        if os.geteuid() == 0:
            own["user"] = "nobody"  # It refuses to run as root.
            folder.chmod(0o755)
        lines = ["[databases]", f"* = host={HOST} port={server.port}", "[pgbouncer]"]
        lines += [f"{key} = {value}" for key, value in (own | settings).items()]
        (folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        (folder / "users").write_text("".join(f'"{user}" ""\n' for user in {"postgres", *users}))
        log = folder / "log"
        with log.open("w") as output:
            process = subprocess.Popen([program, folder / "pgbouncer.ini"], env=variables, stderr=output)
        try:
            pooler.await_start(process, log)
            yield pooler
        finally:
            process.kill()
            process.wait()
