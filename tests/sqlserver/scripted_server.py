"""The other end of scripted_driver.cpp. It writes down each request, and answers it with tsql_on_duckdb.py.

It runs in an environment of its own: `scripted_server.py SOCKET FOLDER`. Each database has these files there:
`NAME.journal`, with a JSON list for each request, and `NAME.refusals`, a JSON list of the errors that its
next log-ins get.
"""

import json
import os
import re
import socket
import sys
import threading
from pathlib import Path

from tsql_on_duckdb import Session
from wire import encode, receive


def next_refusal(path):
    refusals = json.loads(path.read_text()) if path.exists() else []
    path.write_text(json.dumps(refusals[1:]))
    return refusals[0] if refusals else None


def answer(session, kind, *arguments):
    try:
        changed, columns, rows = getattr(session, kind)(*arguments)
    except Exception as error:
        return ["42000", 102, f"[Microsoft][SQL Server]{error}"]
    return [None, changed, len(columns), *(field for part in columns + rows for field in part)]


def serve(connection, folder):
    with connection, connection.makefile("rb") as stream:
        request = receive(stream)
        name = re.search(r"Database=(\w+)", request[1]).group(1)
        session = Session(name)
        while request:
            with (folder / f"{name}.journal").open("a") as journal:
                print(json.dumps(request[:3] if request[0] == "connect" else request[:2]), file=journal)
            if request[0] == "connect":
                connection.sendall(encode(next_refusal(folder / f"{name}.refusals") or [None, -1, 0]))
            else:
                connection.sendall(encode(answer(session, *request)))
            request = receive(stream)
        session.rollback()


def end_with_parent():
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    listener = socket.socket(fileno=int(sys.argv[1]))
    while True:
        threading.Thread(target=serve, args=(listener.accept()[0], Path(sys.argv[2])), daemon=True).start()
