"""Projects that pass a limit: their files, the faulty one first, and words of the error."""

import contextlib
import functools
import gzip
import tarfile
from http.server import BaseHTTPRequestHandler

from harness.hub import Hub


def model(template, words):
    return {"models/m.sql": template}, words


def doubled(start, step, then=""):
    loop = f"{{% for _ in range(60) %}}{{% set n.v = {step} %}}{{% endfor %}}"
    return f"{{% set n = namespace(v={start}) %}}{loop}{then}"


def properties(text, words):
    return {"models/schema.yml": text}, words


def nested_loops(body):
    return "{% for a in range(99999) %}{% for b in range(99999) %}" + body + "{% endfor %}{% endfor %}"


FORKING = "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(80) }}"
LONG = "{% set s = 'x' * 10000000 %}"
HEIRS = [{"name": "s0", "definition": "tag:a"}] + [
    {"name": f"s{at + 1}", "definition": {"union": [{"method": "selector", "value": f"s{at}"} for _ in "ab"]}}
    for at in range(60)
]

EXCESSES = {
    "recursion": model("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "limit of 500"),
    "forking recursion": model(FORKING, "steps"),
    "range": model("{{ range(10 ** 12) | list }}", "100,000"),
    "idle loops": model(nested_loops(""), "steps"),
    "output": model(nested_loops("select 1 as id, 'some text' as name union all "), "64 MiB"),
    "doubled text": model(doubled("'x'", "n.v ~ n.v"), "64 MiB"),
    "doubled list": model(doubled("[1]", "n.v + n.v"), "5000000"),
    "letters": model("{{ ('x' * 60000000) | list }}", "5000000"),
    "shared list printed": model(doubled("[1]", "[n.v, n.v]", "{{ n.v }}"), "limit of"),
    "shared list as JSON": model(doubled("['x' * 99]", "[n.v, n.v]", "{{ tojson(n.v) }}"), "64 MiB"),
    "shared list as YAML": model(doubled("[1]", "[n.v, n.v]", "{{ toyaml(n.v) }}"), "64 MiB"),
    "shared tuple as a key": model(doubled("(1,)", "(n.v, n.v)", "{{ {n.v: 1} }}"), "parts"),
    "shared text in a config": model(LONG + "{{ config(meta={'a': [s] * 99999}) }}", "parts"),
    "many long texts": model(
        LONG + "{% set all = [] %}{% for i in range(999) %}{% do all.append(s ~ i) %}{% endfor %}", "512 MiB"
    ),
    "backtracking": model("{{ modules.re.match('(a+)+$', 'a' * 50 ~ '!') }}", "regex-limit"),
    "backtracking at each place": model(
        "{{ modules.re.search('(a+)+$', ('a' * 18 ~ '!') * 99999) }}", "regex-limit"
    ),
    "nested YAML": properties("a: " + "[" * 100_000, "200 levels"),
    "nested aliases": properties(
        "a0: &a0 x\n" + "".join(f"a{at + 1}: &a{at + 1} [[[*a{at}]]]\n" for at in range(99)), "200 levels"
    ),
    "many aliases": properties(
        "a0: &a0 x\n" + "".join(f"a{at + 1}: &a{at + 1} [{f'*a{at}, ' * 10}]\n" for at in range(12)),
        "aliases",
    ),
    "aliases of long text": properties(f"a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 9999}]", "aliases"),
    "inherited selectors": ({"selectors.yml": {"selectors": HEIRS}}, "parts"),
}

# The same templates under `execute`, where `config()` does nothing and the steps last long.
WHILE_RUNNING = {
    f"{name}, under execute": model(f"{{% if execute %}}{files['models/m.sql']}{{% endif %}}", words)
    for name, (files, words) in EXCESSES.items()
    if "models/m.sql" in files and words != "steps" and "config(" not in files["models/m.sql"]
}


def serve_archive(size, count, hub):
    header = tarfile.TarInfo("p/file")
    header.size = size
    member = gzip.compress(header.tobuf()) + gzip.compress(bytes(min(size, 1 << 20))) * (size >> 20)
    hub.answers["/p.tar.gz"] = member * count


def serve_endlessly(header, value, hub):
    class Endless(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header(header, value)
            self.end_headers()
            with (
                contextlib.suppress(OSError),
                gzip.GzipFile(fileobj=self.wfile, mode="wb", compresslevel=1) as zipped,
            ):
                while True:
                    (zipped if value == "gzip" else self.wfile).write(bytes(1 << 20))

        def log_message(self, *_):
            pass

    hub.RequestHandlerClass = Endless


# What sets a hub up for `deps`, and the limit that it passes.
DOWNLOADS = {
    "one large member": (functools.partial(serve_archive, 2 << 30, 1), "256 MiB"),
    "many large members": (functools.partial(serve_archive, 8 << 20, 200), "256 MiB"),
    "many empty members": (functools.partial(serve_archive, 0, 60_000), "50000 files"),
    "long reply": (functools.partial(serve_endlessly, "Content-Length", str(8 << 30)), "128 MiB"),
    "endless reply": (functools.partial(serve_endlessly, "Connection", "close"), "128 MiB"),
    "endless compressed reply": (functools.partial(serve_endlessly, "Content-Encoding", "gzip"), "128 MiB"),
}


@contextlib.contextmanager
def offering(project, serve):
    with Hub() as hub:
        serve(hub)
        project.write({"packages.yml": {"packages": [{"tarball": f"{hub.url}/p.tar.gz", "name": "p"}]}})
        yield
        hub.shutdown()
