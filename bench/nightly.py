"""Times a nightly run of the retail example's fact on DuckDB, beside three ways to write it in plain SQL.

The raw tables hold four days: three that the fact has, and a new one. Every way must leave the same rows.
"""

from __future__ import annotations

import functools
import json
import shutil
import sys
import time
from pathlib import Path

import duckdb
from measure import REPOSITORY, Sample, flags, fresh_copy, median, report, run, scratch

FACT = "analytics.fct_sale_line"
LINES_PER_SALE = 4
RAW_TABLES = """
create or replace table raw_pos.sale as
select 'T' || n % 500 as till_id, (n // 500)::varchar as receipt_no, (1 + n % 3)::varchar as store_id,
  (timestamp '2025-03-10' + to_days((n // {sales_a_day})::int))::varchar as sold_at, '10.00' as total,
  timestamp '2025-03-10 22:00' + to_days((n // {sales_a_day})::int) as _loaded_at
from range({sales_a_day} * {days}) sales(n);
create or replace table raw_pos.sale_line as
select till_id, receipt_no, line::varchar as line_no, (100 + line)::varchar as article_id, '1' as qty,
  '2.50' as price, _loaded_at
from raw_pos.sale, range({lines}) lines(line) order by _loaded_at;
"""
HISTORY = f"""
create or replace table {FACT} as
select 'store:H' || n // 2000 || '-' || n % 2000 as sale_line_id, 'store' as channel,
  (1 + n % 3)::int as store_id, (100 + n % 4)::int as article_id,
  date '2025-01-01' + (n * 50 // {{rows}})::int as sold_on, 1 as qty, 250 as gross_cents,
  timestamp '2025-01-01' + to_days((n * 50 // {{rows}})::int) as _loaded_at
from range({{rows}}) history(n)
union all select * from {FACT}
"""
PLAIN_SQL = {
    "delete_insert": f"""begin; create temp table batch as {{query}};
        delete from {FACT} where sale_line_id in (select sale_line_id from batch);
        insert into {FACT} select * from batch; commit""",
    "delete_using": f"""begin; create temp table batch as {{query}};
        delete from {FACT} fact using batch where fact.sale_line_id = batch.sale_line_id;
        insert into {FACT} select * from batch; commit""",
    "merge": f"""merge into {FACT} using ({{query}}) batch using (sale_line_id)
        when matched then update when not matched then insert""",
}


def execute(path: Path, sql: str) -> list[tuple[object, ...]]:
    with duckdb.connect(path, config={"autoinstall_known_extensions": False}) as connection:
        return list(connection.execute(sql).fetchall())


def prepare(tool: str, project: Path, batch_rows: int, fact_rows: int) -> None:
    path = project / "warehouse.duckdb"
    sizes = {"sales_a_day": batch_rows // 4 // LINES_PER_SALE, "lines": LINES_PER_SALE}
    execute(path, (Path(__file__).with_name("retail_raw.sql")).read_text())
    execute(path, RAW_TABLES.format(days=3, **sizes))
    run([tool, "run", "--select", "+fct_sale_line"], project)
    execute(path, HISTORY.format(rows=fact_rows - batch_rows * 3 // 4))
    execute(path, RAW_TABLES.format(days=4, **sizes))
    shutil.copy(path, project / "last_night.duckdb")


def restored(project: Path) -> Path:
    return Path(shutil.copy(project / "last_night.duckdb", project / "warehouse.duckdb"))


def with_lauter(tool: str, project: Path) -> Sample:
    restored(project)
    return run([tool, "run", "--select", "fct_sale_line"], project)


def with_plain_sql(project: Path, sql: str) -> Sample:
    path = restored(project)
    began = time.perf_counter()
    execute(path, sql)
    return Sample(time.perf_counter() - began, 0)


def fingerprint(project: Path) -> list[tuple[object, ...]]:
    return execute(project / "warehouse.duckdb", f"select count(*), sum(hash(fact)) from {FACT} fact")


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--batch-rows", type=int, default=6_400_000)
    parser.add_argument("--fact-rows", type=int, default=60_000_000)
    options = parser.parse_args()
    with scratch() as folder:
        project = fresh_copy(REPOSITORY / "examples/retail", folder / "retail")
        prepare(options.tool, project, options.batch_rows, options.fact_rows)
        ours = median(functools.partial(with_lauter, options.tool, project), options.runs)
        expected = fingerprint(project)
        query = json.loads((project / "target/run_results.json").read_bytes())["results"][0]["compiled_code"]
        seconds = {}
        for name, sql in PLAIN_SQL.items():
            take = functools.partial(with_plain_sql, project, sql.format(query=query))
            seconds[f"{name}_seconds"] = median(take, options.runs).seconds
            if fingerprint(project) != expected:
                sys.exit(f"{name} leaves other rows")
        over_best = ours.seconds / min(seconds.values())
        report("nightly", rows=expected[0][0], seconds=ours.seconds, **seconds, over_best=over_best)


if __name__ == "__main__":
    main()
