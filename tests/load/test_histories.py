"""Random histories of a source, with kills, against a plain model of what the table should then hold.

LAUTER_LOAD_HISTORIES=50 plays that many of each kind, in the place of one.
"""

import datetime
import gzip
import os
import random
import subprocess
import time
from collections import Counter
from dataclasses import dataclass

import pytest

from harness import lauter_binary

SEEDS = range(int(os.environ.get("LAUTER_LOAD_HISTORIES", 1)))
STEPS = 10
RELOAD = "--reload -s source:shop"


class Loads:
    """Runs loads, of which some are first killed at a random moment."""

    def __init__(self, project, chance):
        self.project, self.chance, self.seconds = project, chance, 0

    def run(self):
        flags = RELOAD if self.chance.random() < 0.2 else ""
        if self.chance.random() < 0.3:
            command = [lauter_binary(), "load", *flags.split()]
            process = subprocess.Popen(
                command, cwd=self.project.root, env=self.project.env, stdout=subprocess.DEVNULL
            )
            time.sleep(self.chance.uniform(0.4, 1) * self.seconds)
            process.kill()
            process.wait()
        began = time.monotonic()
        self.project.load(flags=flags)
        self.seconds = time.monotonic() - began


@dataclass
class Delivery:
    """A file, whose rows are (id, v, at). Its name is None once it is gone."""

    name: str | None
    rows: list


class Landing:
    """The files that have ever come, in the order of their ranks."""

    def __init__(self, project, chance, folder):
        self.project, self.chance, self.folder = project, chance, folder
        self.files, self.arrived, self.names = [], [], set()

    def new_name(self):
        while (stem := self.chance.randrange(1000)) in self.names:
            pass
        self.names.add(stem)
        return f"{stem}.csv" + self.chance.choice(["", ".gz"])

    def new_rows(self):
        pick = self.chance.randrange
        return [(str(pick(6)), str(pick(2)), str(pick(3))) for _ in range(pick(1, 5))]

    def own_row(self):
        """No other file has it, so a new file is never taken for a moved one."""
        return (str(self.chance.randrange(100, 10**9)), "0", "0")

    def save(self, file):
        text = ("id,v,at\n" + "".join(",".join(row) + "\n" for row in file.rows)).encode()
        self.project.write(
            {f"{self.folder}/{file.name}": gzip.compress(text) if file.name.endswith(".gz") else text}
        )

    def add(self):
        self.arrived.append(Delivery(self.new_name(), [self.own_row(), *self.new_rows()]))
        self.save(self.arrived[-1])

    def change(self, file, events):
        event = self.chance.choice(events)
        if "remove" in event or "rename" in event:
            self.project.write({f"{self.folder}/{file.name}": None})
            file.name = self.new_name() if "rename" in event else None
        if "grow" in event:
            file.rows += self.new_rows()
        if event == "correct":
            # It keeps its keys and cursors, as a merge takes back neither.
            file.rows = [(key, str(self.chance.randrange(2)), at) for key, _, at in file.rows]
        if file.name:
            self.save(file)

    def play(self, events):
        present = [file for file in self.files if file.name]
        for file in self.chance.sample(present, min(len(present), self.chance.randrange(3))):
            self.change(file, events)
        for _ in range(self.chance.randrange(3)):
            self.add()
        if not self.arrived and not any(file.name for file in self.files):
            self.add()
        self.files += sorted(self.arrived, key=lambda file: file.name)
        self.arrived = []


def all_rows(files):
    return [row for file in files for row in file.rows]


def overlapping_rows(files):
    most = Counter()
    for file in files:
        most |= Counter(file.rows)
    return list(most.elements())


def last_rows(files):
    return list({row[0]: row for row in all_rows(files)}.values())


def newest_rows(files):
    return list({row[0]: row for row in sorted(all_rows(files), key=lambda row: row[2])}.values())


EVENTS = ["grow", "rename", "rename and grow", "send again", "correct"]
# The settings, the model, and what may happen. With a cursor in `append`, a row that two files have belongs
# to one of them, so the model could not say what becomes of it once the other is gone.
FILE_LOADS = {
    "append": ({"changed_files": "replace"}, all_rows, [*EVENTS, "remove"]),
    "append by cursor": ({"changed_files": "replace", "cursor": "at"}, overlapping_rows, EVENTS),
    "merge": ({"key": "id"}, last_rows, [*EVENTS, "remove"]),
    "merge by cursor": ({"key": "id", "cursor": "at"}, newest_rows, [*EVENTS, "remove"]),
}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_follows_its_files(anywhere, seed, request):
    chance = random.Random(request.node.name)
    landings = {}
    tables = {}
    for number, (load, _, _) in enumerate(FILE_LOADS.values()):
        landings[f"t{number}"] = Landing(anywhere, chance, f"landing/{number}")
        tables[f"t{number}"] = {"from": {"files": f"landing/{number}/*"}, **load}
    anywhere.sources(tables)
    loads = Loads(anywhere, chance)
    for step in range(STEPS):
        for landing, (_, _, events) in zip(landings.values(), FILE_LOADS.values()):
            landing.play(events)
        loads.run()
        for (table, landing), (kind, (_, model, _)) in zip(landings.items(), FILE_LOADS.items()):
            assert anywhere.rows("id", "v", "at", table=table) == sorted(model(landing.files)), (kind, step)


class Orders:
    """A table of the source, and the rows that it has had."""

    def __init__(self, database, chance):
        self.database, self.chance = database, chance
        self.rows, self.deleted = {}, {}
        self.today = datetime.date(2025, 1, 1)
        database.query("create table orders (id integer, v integer, changed date)")

    def play(self):
        chance = self.chance
        self.today += datetime.timedelta(chance.randrange(2))
        # Row 0 stays, so that the source is never empty.
        self.rows["0"] = ("0", str(self.today))
        for key in map(str, chance.sample(range(1, 9), chance.randrange(5))):
            value = str(chance.randrange(100))
            day = chance.choice([str(self.today)] * 3 + ["2205-01-01", None])
            if key in self.deleted:
                # It is restored as it was, or made anew.
                self.rows[key] = chance.choice([self.deleted.pop(key), (value, day)])
            elif key not in self.rows:
                self.rows[key] = (value, chance.choice([day, "2001-01-01"]))
            elif chance.random() < 0.5:
                self.deleted[key] = self.rows.pop(key)
            else:
                self.rows[key] = (value, day)
        values = [f"({key}, {v}, {repr(day) if day else 'null'})" for key, (v, day) in self.rows.items()]
        self.database.query(f"delete from orders; insert into orders values {', '.join(values)}")


def flat(rows):
    return sorted((key, *row) for key, row in rows.items())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_follows_its_database(anywhere, new_warehouse, seed, request):
    chance = random.Random(request.node.name)
    orders = Orders(new_warehouse("duckdb" if anywhere.engine == "postgres" else "postgres"), chance)
    load = {"from": {"sql": {"connection": "erp", "table": "orders"}}, "key": "id", "cursor": "changed"}
    anywhere.profile({"erp": orders.database.output})
    anywhere.sources({"marked": load, "removed": load | {"deletes": "remove"}})
    loads = Loads(anywhere, chance)
    for step in range(STEPS):
        orders.play()
        loads.run()
        assert anywhere.rows("id", "v", "changed", table="removed") == flat(orders.rows), step
        assert anywhere.rows("id", "v", "changed", table="marked") == flat(orders.rows | orders.deleted), step
        marked = anywhere.query("select id from raw.marked where _deleted_at is not null")
        assert {key for (key,) in marked} == set(orders.deleted), step
