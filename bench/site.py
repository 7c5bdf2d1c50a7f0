"""Times the docs site in Chromium, beside dbt's own index.html over lauter's manifest and catalog."""

from __future__ import annotations

import json
import random
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generate import generate
from measure import REPOSITORY, flags, report, run, scratch

SAMPLED_MODELS = 20


@contextmanager
def serving(tool: str, project: Path, folder: str) -> Iterator[str]:
    command = [tool, "--quiet", "docs", "serve", "--no-browser", "--port", "0", "--target-path", folder]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield next(word for word in server.stdout.readline().split() if word.startswith("http"))
        finally:
            server.terminate()


def milliseconds(site: str, url: str, models: list[str]) -> dict[str, list[float]]:
    """From a new browser, with an empty cache."""
    script = REPOSITORY / "web/bench/timing.ts"
    times: dict[str, list[float]] = json.loads(subprocess.check_output(["node", script, site, url, *models]))
    return times


def chosen_models(project: Path) -> list[str]:
    """The model with the most children, and others at random."""
    children = json.loads((project / "target/manifest.json").read_bytes())["child_map"]
    models = sorted(key for key in children if key.startswith("model."))
    others = random.Random(1).sample(models, min(SAMPLED_MODELS, len(models)))
    return [max(models, key=lambda key: len(children[key])), *others]


def peer_ready_ms(tool: str, peer: str, project: Path) -> float:
    folder = project / "peer_site"
    folder.mkdir(exist_ok=True)
    shutil.copy(next(Path(peer).parent.parent.glob("lib/*/site-packages/dbt/task/docs/index.html")), folder)
    for name in ("manifest.json", "catalog.json"):
        shutil.copy(project / "target" / name, folder)
    with serving(tool, project, folder.name) as url:
        return milliseconds("dbt", url, [])["ready"][0]


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--models", type=int, default=10_000)
    parser.add_argument(
        "--project", type=Path, help="a folder in which to keep the built project for next time"
    )
    options = parser.parse_args()
    with scratch() as folder:
        project = options.project or folder
        if not (project / "dbt_project.yml").exists():
            generate(project, options.models)
            run([options.tool, "seed"], project)
            run([options.tool, "build", "--exclude", "resource_type:seed"], project)
        written = run([options.tool, "docs", "generate"], project)
        report("generate", models=options.models, seconds=written.seconds, mb=written.megabytes)

        models = chosen_models(project)
        with serving(options.tool, project, "target") as url:
            visits = [milliseconds("lauter", url, models) for _ in range(options.runs)]
        for case in ("search", "page", "graph"):
            steps = [statistics.median(times) for times in zip(*(visit[case] for visit in visits))]
            report(case, steps=len(steps), median_ms=statistics.median(steps), slowest_ms=max(steps))
        figures = {"ms": statistics.median(visit["ready"][0] for visit in visits)}
        if options.peer:
            theirs = peer_ready_ms(options.tool, options.peer, project)
            figures |= {"dbt1_ms": theirs, "dbt1_speedup": theirs / figures["ms"]}
        report("ready", **figures)


if __name__ == "__main__":
    main()
