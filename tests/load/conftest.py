import itertools
import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import duckdb
import pytest

from harness import Project
from harness.postgres import HOST, running_server
from harness.project import NO_DOWNLOADS

DATABASE_NUMBERS = itertools.count()
NULL = "<null>"
TYPE_NAMES = {"varchar": "text", "double precision": "double", "jsonb": "json", "blob": "bytea"}


class Warehouse:
    """A database of one engine, and the output that leads to it."""

    def __init__(self, engine, folder, request):
        self.engine = engine
        self.name = f"load_{next(DATABASE_NUMBERS)}"
        if engine == "postgres":
            self.server = request.getfixturevalue("server")
            self.server.query(f"create database {self.name} owner loader")
            request.addfinalizer(lambda: self.server.query(f"drop database {self.name} with (force)"))
            address = {"host": HOST, "port": self.server.port, "user": "loader", "password": "unused"}
            self.output = {**address, "dbname": self.name, "schema": "main", "sslmode": "disable"}
        else:
            self.output = {"path": str(folder / f"{self.name}.duckdb"), "config_options": NO_DOWNLOADS}
        self.output |= {"type": engine, "threads": 2}

    def query(self, sql):
        """Rows as tuples of text and None."""
        if self.engine == "postgres":
            rows = self.server.query(f"\\pset null {NULL}\n{sql}", self.name, "loader")
            return [tuple(None if cell == NULL else cell for cell in row or ("",)) for row in rows]
        with duckdb.connect(self.output["path"], config=NO_DOWNLOADS) as connection:
            connection.execute("set TimeZone = 'UTC'")
            result = connection.sql(sql)
            return [] if result is None else result.select("columns(*)::varchar").fetchall()


class LoadProject(Project):
    """Has the source `shop`, in the schema `raw`."""

    def __init__(self, root, warehouse):
        self.warehouse = warehouse
        self.engine = warehouse.engine
        super().__init__(root)

    def profile(self, others=None, **fields):
        dev = self.warehouse.output | fields
        outputs = {"dev": dev, "prod": dev} | (others or {})
        return self.write({"profiles.yml": {"test": {"target": "dev", "outputs": outputs}}})

    def query(self, sql):
        return self.warehouse.query(sql)

    def sources(self, tables, **fields):
        """`tables` has the settings of each table's load, with `types` for its declared columns."""
        entries = []
        for name, load in tables.items():
            columns = [{"name": key, "data_type": kind} for key, kind in load.get("types", {}).items()]
            load = {key: value for key, value in load.items() if key != "types"}
            entries.append({"name": name, "columns": columns, "config": {"meta": {"lauter": {"load": load}}}})
        source = {"name": "shop", "schema": "raw", "tables": entries} | fields
        return self.write({"models/sources.yml": {"sources": [source]}})

    def source(self, origin=None, **load):
        """Declares the one table `items`, by default from the files in landing/."""
        return self.sources({"items": {"from": origin or {"files": "landing/*"}, **load}})

    def script(self, code, **load):
        self.write({"fetch.py": code})
        return self.source({"command": [sys.executable, "fetch.py"]}, **load)

    def load(self, files=None, flags="", **options):
        """Writes files into landing/, and loads. A list of dicts becomes JSON Lines."""
        for name, content in (files or {}).items():
            if isinstance(content, list):
                content = "".join(json.dumps(record) + "\n" for record in content)
            self.write({f"landing/{name}": content.encode() if isinstance(content, str) else content})
        return self.run(f"load {flags}", **options)

    def refusal(self, files=None, flags="", **options):
        """The message of a load that fails."""
        self.load(files, flags, code=1, **options)
        return self.results()["shop.items"]["message"]

    def counts(self):
        return self.results()["shop.items"]["adapter_response"]

    def types(self, table="items"):
        """Those of all but lauter's own columns, in order, under one name for both engines."""
        if self.engine == "postgres":
            columns = self.query(f"""select attname, format_type(atttypid, atttypmod) from pg_attribute
                where attrelid = to_regclass('raw.{table}') and attnum > 0 and not attisdropped
                order by attnum""")
        else:
            columns = self.query(f"""select column_name, lower(data_type) from information_schema.columns
                where table_schema = 'raw' and table_name = '{table}' order by ordinal_position""")
        return {
            name: TYPE_NAMES.get(kind, kind).replace("numeric", "decimal").replace(" without time zone", "")
            for name, kind in columns
            if name not in ("_loaded_at", "_load_id", "_deleted_at")
        }

    def rows(self, *columns, table="items"):
        """Sorted as text, with NULL first. One column gives its values."""
        names = ['"' + name.replace('"', '""') + '"' for name in columns or self.types(table)]
        texts = ", ".join(f"cast({name} as text) as c{at}" for at, name in enumerate(names))
        rows = self.query(f"select {texts} from raw.{table}")
        rows.sort(key=lambda row: [(cell is not None, cell or "") for cell in row])
        return [row[0] for row in rows] if len(columns) == 1 else rows


@pytest.fixture(scope="session")
def server():
    with running_server() as started:
        started.query("create role loader login")
        yield started


@pytest.fixture
def new_warehouse(tmp_path, request):
    return lambda engine: Warehouse(engine, tmp_path, request)


@pytest.fixture(params=["duckdb", "postgres"])
def project(tmp_path, new_warehouse, request):
    """An empty project, on each engine."""
    return LoadProject(tmp_path / "project", new_warehouse(request.param))


@pytest.fixture(params=["duckdb", "postgres", "no-transactions"])
def anywhere(tmp_path, new_warehouse, request):
    """The same, and also on DuckDB without transactions, which writes as Trino and Snowflake do."""
    warehouse = new_warehouse("postgres" if request.param == "postgres" else "duckdb")
    if request.param == "no-transactions":
        warehouse.output["disable_transactions"] = True
    return LoadProject(tmp_path / "project", warehouse)


@pytest.fixture
def local(tmp_path, new_warehouse):
    """An empty project on DuckDB, for what does not depend on the engine."""
    return LoadProject(tmp_path / "project", new_warehouse("duckdb"))


@pytest.fixture
def serve():
    """Starts a server. `answer` gives a body, or a status, headers and a body, or None to hang up."""
    servers = []

    def start(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query))
                requests.append(
                    SimpleNamespace(path=url.path, query=query, headers=self.headers, at=time.monotonic())
                )
                reply = answer(requests[-1])
                if reply is None:
                    return
                status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in ({"Content-Length": len(data)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return SimpleNamespace(url=f"http://127.0.0.1:{servers[-1].server_port}", requests=requests)

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
