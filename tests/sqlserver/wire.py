"""The messages that scripted_driver.cpp describes."""

import struct


def receive(stream):
    def size():
        return struct.unpack("i", stream.read(4) or bytes(4))[0]

    return [None if (n := size()) < 0 else stream.read(n).decode("utf-16-le") for _ in range(size())]


def encode(fields):
    parts = [struct.pack("i", len(fields))]
    for field in fields:
        data = b"" if field is None else str(field).encode("utf-16-le")
        parts.append(struct.pack("i", -1 if field is None else len(data)) + data)
    return b"".join(parts)
