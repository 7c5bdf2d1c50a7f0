"""Gives batches of T-SQL their effect, by having sqlglot translate them for DuckDB.

It is no SQL Server: it knows the statements of lauter and dbt-sqlserver, and a few of
the rules that they must keep.
"""

import datetime
import logging
import re
import threading

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.tokens import TokenType

logging.getLogger("sqlglot").setLevel(logging.ERROR)
SERVER = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
SERVER.execute("set global TimeZone = 'UTC'")
ATTACHING = threading.Lock()
NOTHING = (-1, [], [])

# DuckDB's name for a type; SQL Server's, with its ODBC code, size and scale.
TYPES = {
    "BOOLEAN": ("bit", -7, 1, 0),
    "SMALLINT": ("smallint", 5, 5, 0),
    "INTEGER": ("int", 4, 10, 0),
    "BIGINT": ("bigint", -5, 19, 0),
    "HUGEINT": ("bigint", -5, 19, 0),
    "DECIMAL": ("decimal", 3, 0, 0),
    "DOUBLE": ("float", 6, 53, 0),
    "FLOAT": ("real", 7, 24, 0),
    "DATE": ("date", 91, 10, 0),
    "TIMESTAMP": ("datetime2", 93, 26, 6),
    "TIMESTAMP WITH TIME ZONE": ("datetimeoffset", -155, 33, 6),
    "VARCHAR": ("varchar", 12, 8000, 0),
    "BLOB": ("varbinary", -3, 0, 0),
}
TYPE_ROWS = ", ".join(f"('{own}', '{name}', {scale})" for own, (name, _, _, scale) in TYPES.items())
CATALOG = rf"""
create schema dbo; create schema sys;
create macro main.object_id(name, kind := null) as (
  select min(object_id) from (select table_oid as object_id, schema_name, table_name from duckdb_tables()
    where database_name = current_database() union all select view_oid, schema_name, view_name
      from duckdb_views()
    where database_name = current_database()) o
  where '.' || lower(replace(name, '"', '')) like '%.' || lower(o.schema_name || '.' || o.table_name));
create view sys.schemas as
  select schema_name as name, oid as schema_id, 1 as principal_id from duckdb_schemas()
    where database_name = current_database();
create macro main.schema_id(wanted) as (select schema_id from sys.schemas where name = wanted);
create view sys.objects as select *, null::int as principal_id from (
  select table_name as name, table_oid as object_id, schema_oid as schema_id, 'U' as type from duckdb_tables()
  union all select view_name, view_oid, schema_oid, 'V' from duckdb_views());
create view sys.tables as from sys.objects where type = 'U';
create view sys.views as from sys.objects where type = 'V';
create macro main.db_name() as current_database();
create macro main.columnproperty(id, wanted, property) as (select is_nullable::int from duckdb_columns()
  where table_oid = id and column_name = wanted and property = 'AllowsNull');
create table sys.sql_expression_dependencies (
  referencing_id bigint, referenced_database_name text, referenced_schema_name text,
  referenced_entity_name text);
create view sys.types as select * from (values {TYPE_ROWS}) t (user_type_id, name, scale);
create view sys.columns as
  select table_oid as object_id, column_name as name, column_index as column_id, t.user_type_id,
    8000 as max_length,
    coalesce(numeric_precision, 0) as precision, coalesce(numeric_scale, t.scale) as scale, is_nullable
  from duckdb_columns() join sys.types t on t.user_type_id = split_part(data_type, '(', 1);
create view sys.database_principals as select 'dbo' as name, 1 as principal_id;
create table sys.indexes (object_id bigint, name text, definition text);
create table sys.extended_properties (class int, major_id bigint, minor_id int, name text, value text);
"""


def string_value(literal):
    return literal.strip().lstrip("Nn")[1:-1].replace("''", "'")


def statements_of(batch):
    """Without their comments. An `else` stays with its `if`."""
    statements, start = [], None
    tokens = sqlglot.tokenize(batch, "tsql")
    for token, following in zip(tokens, [*tokens[1:], None]):
        ends = token.token_type == TokenType.SEMICOLON and not (
            following and following.text.lower() == "else"
        )
        if ends and start is not None:
            statements.append(batch[start : token.start])
        if ends or start is None:
            start = None if ends else token.start
    return statements + ([] if start is None else [batch[start:]])


def flattened(batch):
    """Its statements, with those inside `exec` in the place of that."""
    for statement in statements_of(batch):
        inner = re.fullmatch(r"(?is)exec\s*\(\s*(N?'.*')\s*\)\s*", statement)
        yield from flattened(string_value(inner.group(1))) if inner else [statement]


def keep_rules(tree):
    for clause in tree.find_all(exp.With):
        if clause.parent is not tree and not (
            isinstance(tree, exp.Create) and clause.parent is tree.expression
        ):
            raise ValueError("Incorrect syntax near the keyword 'with'.")
    for query in tree.find_all(exp.Select):
        is_inner = query.find_ancestor(exp.Subquery, exp.CTE, exp.Create)
        if is_inner and query.args.get("order") and not (query.args.get("limit") or query.args.get("offset")):
            raise ValueError("The ORDER BY clause is invalid in views, derived tables and subqueries.")


def for_duckdb(node):
    if isinstance(node, exp.Convert) and (digest := node.expression).find(exp.MD5, exp.Anonymous) is digest:
        return exp.Upper(
            this=exp.MD5(
                this=(digest.this if isinstance(digest, exp.MD5) else digest.expressions[1]).transform(
                    for_duckdb
                )
            )
        )
    if isinstance(node, exp.Convert):
        return exp.Cast(this=node.expression.transform(for_duckdb), to=node.this.transform(for_duckdb))
    if isinstance(node, exp.Add) and any(text.is_string for text in node.find_all(exp.Literal)):
        return exp.DPipe(this=node.left.transform(for_duckdb), expression=node.right.transform(for_duckdb))
    if isinstance(node, exp.National):
        return exp.Literal.string(node.this.replace("\\\n", ""))
    if isinstance(node, exp.DataType):
        return exp.DataType.build(
            {"BIT": "boolean", "FLOAT": "double", "DATETIME2": "timestamp"}.get(node.this.name, node)
        )
    if isinstance(node, exp.Table):
        node.set("hints", None)
    if isinstance(node, exp.Insert) and (merge := node.find_ancestor(exp.Merge)):
        # Only the source is in reach here.
        for column in node.expression.find_all(exp.Column):
            column.set("table", column.args.get("table") or exp.to_identifier(merge.args["using"].alias))
    return node


def translated(statement):
    statement = statement.replace("convert(varbinary(max), ?, 2)", "unhex(?)")
    statement = re.sub(
        r"(?i) collate database_default| with "
        r"\(tablock\)|(?<=char)\(max\)|(?<=binary)\(max\)",
        "",
        statement,
    )
    statement = re.sub(r"(?is)^delete (\w+)\s+from", "delete from", statement)
    statement = re.sub(
        r"(?is)^update (\w+)\s+(set .*?)from (\S+ as \1)\s+inner join (.*?)\son (.*?)where (.*)",
        r"update \3 \2 from \4 where (\5) and (\6)",
        statement,
    )
    statement = re.sub(r"(?i)^(alter table \S+)\s+add ", r"\1 add column ", statement)
    tree = sqlglot.parse_one(statement, "tsql")
    keep_rules(tree)
    into = tree.find(exp.Into)
    prefix = f"create table {into.pop().this.sql('duckdb')} as " if into else ""
    return prefix + tree.transform(for_duckdb).sql("duckdb")


def cell_text(value):
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, datetime.datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S.%f0") + (" +00:00" if value.tzinfo else "")
    return int(value) if isinstance(value, bool) else value


def column_of(name, kind):
    own, *sizes = re.findall(r"[^(),]+", str(kind))
    type_name, code, *usual_sizes = TYPES.get(own, TYPES["VARCHAR"])
    return (name, type_name, code, *(sizes or usual_sizes))


class Session:
    """Each request gives the count of changed rows, the columns and the rows."""

    def __init__(self, database):
        self.duck = SERVER.cursor()
        self.in_transaction = False
        with ATTACHING:
            is_new = not self.duck.execute(
                "from duckdb_databases() where database_name = ?", [database]
            ).fetchall()
            self.duck.execute(
                f"attach if not exists ':memory:' as {database}; use {database}; {CATALOG * is_new}"
            )

    def begin(self):
        self.duck.execute("" if self.in_transaction else "begin")
        self.in_transaction = True
        return NOTHING

    def commit(self, word="commit"):
        was_open, self.in_transaction = self.in_transaction, False
        self.duck.execute(word if was_open else "")
        return NOTHING

    def rollback(self):
        return self.commit("rollback")

    def describe(self, select):
        self.duck.execute(f"from ({translated(select)}) limit 0")
        return -1, [column_of(*column[:2]) for column in self.duck.description], []

    def describe_as_rows(self, select):
        names = ["is_hidden", "name", "system_type_name", "error_number", "error_message"]
        rows = [[None, name, kind, None, None] for name, kind, *_ in self.describe(select)[1]]
        return -1, [column_of(name, "VARCHAR") for name in names], rows

    def execute(self, batch, *cells):
        if cells:
            width = batch.count("?")
            self.duck.executemany(
                translated(batch), [cells[at : at + width] for at in range(0, len(cells), width)]
            )
            return len(cells) // width, [], []
        results = [self.statement(statement) for statement in flattened(batch)]
        return next((result for result in reversed(results) if result != NOTHING), NOTHING)

    def statement(self, sql):
        if re.match(r"(?i)(set|use|grant|revoke)\b", sql):
            return NOTHING
        if match := re.fullmatch(r"(?is)if (.*?)\s((?:exec|create)\b.*?)(?:;\s*else\s(.*))?", sql):
            condition, chosen, other = match.groups()
            holds = self.duck.execute(translated(f"select 1 where {condition}")).fetchall()
            return self.execute(chosen if holds else other or "set")
        if match := re.search(r"describe_first_result_set\W+(?:tsql = )?(N'(?:[^']|'')*')", sql):
            return self.describe_as_rows(string_value(match.group(1)))
        if match := re.match(r"(?is)exec \S*sp_(\w+) (.*)", sql):
            getattr(self, match.group(1))(*map(string_value, re.findall(r"'(?:[^']|'')*'", match.group(2))))
            return NOTHING
        if match := re.match(r"(?is)create\s([a-z\s]*)index\s+(\S+)\s+on\s+(\S+)(.*)", sql):
            kind, name, table, rest = match.groups()
            self.duck.execute(
                "insert into sys.indexes select object_id(?), ?, ?",
                [table, name.strip('"'), " ".join((kind + rest).lower().split())],
            )
            return NOTHING
        if match := re.fullmatch(r'(?is)update (\S+) set ("[^"]+") = ("[^"]+")\s*', sql):
            return self.copy_column(*match.groups())
        if match := re.match(r"(?i)alter table (\S+)", sql):
            return self.alter(match.group(1), translated(sql))
        self.duck.execute(translated(sql))
        columns, rows = self.duck.description, self.duck.fetchall()
        if [column[0] for column in columns] in (["Count"], ["Success"]):
            return (rows[0][0] if rows else -1), [], []
        return -1, [column_of(*column[:2]) for column in columns], [list(map(cell_text, row)) for row in rows]

    def alter(self, name, sql, new_name=None):
        """DuckDB gives an altered table a new id, which its indexes must follow."""
        (old_id,) = self.duck.execute("select object_id(?)", [name]).fetchone()
        self.duck.execute(sql)
        self.duck.execute(
            "update sys.indexes set object_id = object_id(?) where object_id = ?", [new_name or name, old_id]
        )
        return NOTHING

    def copy_column(self, table, column, source):
        """As DDL, since DuckDB cannot commit a transaction that alters a table after an `update`."""
        kind = self.duck.execute(f"select {column} from {table} limit 0").description[0][1]
        return self.alter(table, f"alter table {table} alter {column} type {kind} using {source}")

    def rename(self, old, new, kind=None):
        name, _, column = old.rpartition(".") if kind else (old, "", "")
        (is_view,) = self.duck.execute(
            "select type = 'V' from sys.objects where object_id = object_id(?)", [name]
        ).fetchone()
        renamed = name if kind else f"{name.rpartition('.')[0]}.{new}"
        self.alter(name, f'alter {"view" if is_view else "table"} {name} rename {column} to "{new}"', renamed)

    def addextendedproperty(self, name, value, _level, schema, _kind, table, _part=None, column=None):
        self.duck.execute(
            """insert into sys.extended_properties select 1, object_id($1),
              coalesce((select column_id from sys.columns
            where object_id = object_id($1) and name = $2), 0), $3, $4""",
            [f"{schema}.{table}", column, name, value],
        )

    updateextendedproperty = addextendedproperty
