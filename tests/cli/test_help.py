import fcntl
import os
import pty
import re
import shlex
import struct
import subprocess
import sys
import termios

from harness import REPOSITORY, lauter_binary

REFERENCE = (REPOSITORY / "docs/reference.md").read_text(encoding="utf-8")


def test_the_reference_is_current():
    script = REPOSITORY / "tools/reference.py"
    printed = subprocess.run([sys.executable, script, lauter_binary()], capture_output=True, encoding="utf-8")
    assert printed.stdout == REFERENCE, "run `make reference`"


def test_every_command_has_an_example_that_lauter_reads(project):
    commands = re.findall(r"^## (.+)", REFERENCE, re.MULTILINE)
    examples = re.findall(r"^Example:\n  lauter (.+)", REFERENCE, re.MULTILINE)
    assert len(commands) > 20
    for command, example in zip(commands, examples, strict=True):
        assert example.startswith(command + " ") and example.strip() != command
        # Help is printed only once every word before it has been read.
        assert f"Usage: lauter {command}" in project.run(*shlex.split(example), "--help").stdout


def test_help_is_also_a_word(project):
    for words in ("", "build", "docs", "docs serve"):
        assert project.run(f"help {words}").stdout == project.run(f"{words} --help").stdout


def test_a_group_lists_only_its_own_commands(project):
    listed = re.findall(r"^  (\w+ ?\w*)  ", project.run("docs --help").stdout, re.MULTILINE)
    assert listed == ["docs generate", "docs serve"]


def test_help_fits_a_narrow_terminal(project):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 50, 0, 0))
    subprocess.run(
        [lauter_binary(), "debug", "--help"], stdout=theirs, env=project.env | {"TERM": "xterm"}, check=True
    )
    shown = os.read(ours, 4096).decode()
    os.close(theirs)
    os.close(ours)
    assert max(map(len, shown.splitlines())) <= 50
    assert shown.split() == project.run("debug --help").stdout.split()
