"""Packs the rows of queries into a page, within a budget. static/unpack.js reads them back."""

import base64
import zlib

import orjson

from neardup.tables import Tables

_ROWS_A_BATCH = 256


class Packer:
    """JSON Lines in one gzip stream."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._zip = tables, zlib.compressobj(1, wbits=31)
        self._packed, self._plain = bytearray(), 0

    def add(self, sql: str, limits: tuple[int, int]) -> int:
        """Add a query's rows until the limit on compressed or on plain bytes is reached, and say how many."""
        added, result = 0, self._tables.connection.execute(sql)
        while rows := result.fetchmany(_ROWS_A_BATCH):
            for row in rows:
                if len(self._packed) > limits[0] or self._plain > limits[1]:
                    result.abort()
                    return added
                line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
                self._packed += self._zip.compress(line)
                self._plain += len(line)
                added += 1
        return added

    def finish(self) -> str:
        return base64.b64encode(self._packed + self._zip.flush()).decode()
