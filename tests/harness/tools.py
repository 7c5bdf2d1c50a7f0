"""Programs that only heavy tests need. Each set is installed on first use, beside the toolchain."""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLCHAIN_SCRIPT = Path(__file__).resolve().parents[2] / "tools/toolchain.py"


def installed(action, pins):
    done = subprocess.run(
        [sys.executable, TOOLCHAIN_SCRIPT, action, *pins], stdout=subprocess.PIPE, check=True
    )
    return Path(os.fsdecode(done.stdout.splitlines()[-1]))


@functools.cache
def conda_prefix(*pins):
    """A folder with these packages from conda-forge, such as "zsh=5.9"."""
    return installed("conda", pins)


@functools.cache
def python_prefix(*pins):
    """A virtual environment with these packages from PyPI, such as "sqlfluff==3.4.2"."""
    return installed("pip", pins)


@functools.cache
def debian_prefix(package):
    """A folder into which a package is unpacked, with those that it needs and the system lacks.

    It is for what conda-forge does not have. apt works on lists of its own, so this needs no root, changes
    nothing in the system and starts no service."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lauter")
    prefix = cache / f"debian-{package}"
    if prefix.exists():
        return prefix
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as name:
        folder = Path(name)
        (folder / "lists/partial").mkdir(parents=True)
        options = ["-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]

        def apt(*words):
            done = subprocess.run(["apt-get", *options, *words], cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout.splitlines()

        apt("update")
        plan = apt("install", "--simulate", "--no-install-recommends", package)
        apt("download", *{package, *(line.split()[1] for line in plan if line.startswith("Inst "))})
        for archive in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, folder / "unpacked"], check=True)
        # Another worker may have been quicker.
        with contextlib.suppress(OSError):
            (folder / "unpacked").rename(prefix)
    return prefix
