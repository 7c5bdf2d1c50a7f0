"""Stands in for pyodbc under the real dbt-sqlserver, and passes its batches to scripted_server.py."""

import datetime
import decimal
import re
import socket

from housekeeping import for_stand_in
from wire import encode, receive

READERS = {
    "bit": lambda text: text == "1",
    "int": int,
    "bigint": int,
    "float": float,
    "decimal": decimal.Decimal,
    "date": datetime.date.fromisoformat,
    "datetime2": datetime.datetime.fromisoformat,
}
CLASSES = READERS | {"bit": bool, "date": datetime.date, "datetime2": datetime.datetime}


class DatabaseError(Exception):
    pass


class OperationalError(DatabaseError):
    """What dbt-sqlserver would try again. Nothing here raises it."""


InternalError = InterfaceError = OperationalError


class Cursor:
    def __init__(self, connection):
        self.connection = connection

    def execute(self, batch, bindings=()):
        cells = [int(value) if isinstance(value, bool) else value for value in bindings]
        self.rowcount, width, *fields = self.connection.ask("execute", for_stand_in(batch), *cells)
        self.rowcount, width = int(self.rowcount), int(width)
        names, types, cells = fields[: 5 * width : 5], fields[1 : 5 * width : 5], fields[5 * width :]
        self.description = [(name, CLASSES.get(kind, str)) for name, kind in zip(names, types)] or None
        values = [text and READERS.get(types[place % width], str)(text) for place, text in enumerate(cells)]
        self.rows = [values[at : at + width] for at in range(0, len(values), width or 1)]

    def fetchmany(self, count):
        taken, self.rows = self.rows[:count], self.rows[count:]
        return taken

    def fetchall(self):
        return self.fetchmany(len(self.rows))

    def nextset(self):
        return False

    def close(self):
        self.rows = []


class Connection:
    autocommit = True

    def __init__(self, settings):
        port = re.search(r"127\.0\.0\.1,(\d+)", settings).group(1)
        self.socket = socket.create_connection(("127.0.0.1", int(port)))
        self.stream = self.socket.makefile("rb")
        self.ask("connect", settings, None)

    def ask(self, *request):
        self.socket.sendall(encode(request))
        state, *reply = receive(self.stream)
        if state:
            raise DatabaseError(state, reply[1])
        return reply

    def cursor(self):
        return Cursor(self)

    def add_output_converter(self, code, convert):
        """Only `datetimeoffset` gets one, and here that is text already."""

    def close(self):
        self.stream.close()
        self.socket.close()


def connect(settings, **_options):
    return Connection(settings)
