"""The shape of the source tree: includes point one way, and only an engine's folders name it."""

import functools
import re
from pathlib import Path

import pytest

from harness import REPOSITORY

SOURCE = REPOSITORY / "src"
LAYERS = re.search(r"set\(layers (.*)\)", (REPOSITORY / "CMakeLists.txt").read_text()).group(1).split()
ENGINES = sorted(path.name for path in (SOURCE / "warehouse").iterdir() if path.is_dir())
OFFLINE_TABLE = SOURCE / "warehouse/offline_engines.cpp"
OFFLINE_ENGINES = re.findall(r"static const OfflineEngine (\w+)", OFFLINE_TABLE.read_text())

# What a layer must not know, although it stands lower.
KEPT_APART = {
    "warehouse": {"jinja"},
    "graph": {"jinja", "warehouse"},
    "artifacts": {"parse"},
}
# A comment may name the engine that a piece of shared code allows for: hiding that would hide the coupling.
COMMENT = re.compile(r"(?m)(?:^|(?<= ))//.*|(?:^|(?<= ))\{#(?s:.*?)#\}")


@functools.cache
def lines_under(folder):
    """(path, place, text) for each line of each file, without comments."""
    lines = []
    for path in filter(Path.is_file, sorted(folder.rglob("*"))):
        name = path.relative_to(REPOSITORY)
        code = COMMENT.sub(lambda found: "\n" * found[0].count("\n"), path.read_text(encoding="utf-8"))
        lines += [(path, f"{name}:{number}", text) for number, text in enumerate(code.splitlines(), start=1)]
    return lines


def test_every_folder_of_src_is_a_layer():
    assert sorted(path.name for path in SOURCE.iterdir()) == sorted(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_lower_layers(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1]) - KEPT_APART.get(layer, set())
    strays = [
        f"{place}: {text}"
        for _, place, text in lines_under(SOURCE / layer)
        if (include := re.match(r'\s*#\s*include "([^/"]*)', text)) and include.group(1) not in allowed
    ]
    assert strays == []


@pytest.mark.parametrize("engine", ENGINES + OFFLINE_ENGINES)
def test_only_its_own_folders_name_an_engine(engine):
    own_folders = (SOURCE / "warehouse" / engine, REPOSITORY / "macros" / engine, OFFLINE_TABLE)
    strays = [
        f"{place}: {text}"
        for folder in (SOURCE, REPOSITORY / "macros")
        for path, place, text in lines_under(folder)
        if engine in text.lower() and not any(path.is_relative_to(own) for own in own_folders)
    ]
    assert strays == []


def test_only_cli_prints_or_exits():
    forbidden = re.compile(r"std::(cout|cerr|exit|_Exit|printf|puts)\b|fmt::print|Output::standard_")
    strays = [
        f"{place}: {text}"
        for path, place, text in lines_under(SOURCE)
        if forbidden.search(text) and not path.is_relative_to(SOURCE / "cli") and path.stem != "output"
    ]
    assert strays == []
