"""Reads and writes Excel workbooks, with every cell as text."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from functools import cached_property
from itertools import islice
from typing import IO, Any

import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, STYLES_TYPE

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.excel_cells import Range, Uncalculated, merged_ranges, shown_rows, with_merged
from neardup_udfs.inputs.excel_looks import singled_out
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import SEARCHED_ROWS, find_header, matches, to_pieces
from neardup_udfs.inputs.notices import cause, listed, quoted
from neardup_udfs.inputs.pieces import Piece, Reading
from neardup_udfs.inputs.strict_office import open_package

_CELL_CHARACTERS = 32_767
_SHEET_ROWS = 1_048_576
# The format spells a character that XML cannot hold as _x000D_.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, SyntaxError, OSError)


def read_excel(file: InputFile, reading: Reading) -> Iterator[Piece]:
    """Reads the first sheet whose header has the most of the expected names."""
    if file.path.stat().st_size == 0:
        return
    try:
        with ExitStack() as stack:
            book = _Book(file, stack)
            found = _find_sheet(book, file, reading)
            if found is None:
                return
            sheet, header_row, names = found
            limits.check_columns(len(names), file.label)
            reading.looks = book.looks(sheet, names, header_row)
            rows = islice(enumerate(book.rows(sheet), 1), header_row, None)
            fitted = ((number, _fit(row, names, number, file.label)) for number, row in rows)
            yield from to_pieces(names, with_merged(_calculated(fitted, file.label), book.merged(sheet)))
    except _DAMAGE as error:
        raise InputError(
            f"{file.label} is cut short, locked or not a workbook ({cause(error)}). Save it again as .xlsx or CSV."
        ) from error


def write_excel(tables: Iterator[pa.Table], stream: IO[bytes], label: str) -> None:
    """`tables` hold strings, and the first gives the header."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("kept")
    count = 1
    try:
        sheet.append([_text_cell(sheet, name, label) for name in next(tables).column_names])
        for table in tables:
            count += len(table)
            if count > _SHEET_ROWS:
                raise _does_not_fit(label, f"more than {_SHEET_ROWS:,} rows")
            for row in zip(*(column.to_pylist() for column in table.columns), strict=True):
                sheet.append([_text_cell(sheet, text, label) for text in row])
    finally:
        # Saving is also what removes the library's temporary file.
        book.save(stream)


class _Book:
    def __init__(self, file: InputFile, stack: ExitStack) -> None:
        self._handle = stack.enter_context(open_package(file))
        self._reader = self._open(values=False)
        self.sheets = self._reader.wb.worksheets
        # openpyxl takes this flag for set where it is missing.
        workbook = self._reader.archive.read(self._reader.parser.workbook_part_name)
        self._is_stale = bool(re.search(rb"""fullCalcOnLoad=["'](1|true)""", workbook))

    def rows(self, sheet: Any) -> Iterator[list[str]]:
        return shown_rows(sheet, lambda: self._results[sheet.title], self._is_stale)

    def merged(self, sheet: Any) -> list[Range]:
        with self._reader.archive.open(self._part_name(sheet)) as part:
            return merged_ranges(part)

    def looks(self, sheet: Any, names: list[str], header_row: int) -> dict[int, str]:
        archive, strings = self._reader.archive, self._reader.package.find(SHARED_STRINGS)
        if ARC_STYLE not in archive.NameToInfo:
            return {}
        with (
            archive.open(self._part_name(sheet)) as part,
            archive.open(ARC_STYLE) as styles,
            archive.open(strings.PartName[1:]) if strings else nullcontext() as shared,
        ):
            return singled_out(part, styles, shared, names, header_row)

    def _part_name(self, sheet: Any) -> str:
        return next(relation.target for each, relation in self._reader.parser.find_sheets() if each.name == sheet.title)

    @cached_property
    def _results(self) -> Any:
        return self._open(values=True).wb

    def _open(self, values: bool) -> Any:
        reader = ExcelReader(self._handle, read_only=True, data_only=values)
        reader.read_manifest()
        # openpyxl looks for the styles, which tell dates from numbers, only under their usual name.
        styles, parts = reader.package.find(STYLES_TYPE), reader.archive.NameToInfo
        if styles and styles.PartName[1:] in parts:
            parts[ARC_STYLE] = parts[styles.PartName[1:]]
        with warnings.catch_warnings(action="ignore"):
            reader.read()
        for sheet in reader.wb.worksheets:
            # Some writers state a smaller range than they fill.
            sheet.reset_dimensions()
        return reader


def _find_sheet(book: _Book, file: InputFile, reading: Reading) -> tuple[Any, int, list[str]] | None:
    """The sheet, the number of its header row, and a name for each column in use."""
    found = []
    for sheet in book.sheets:
        rows = list(islice(book.rows(sheet), SEARCHED_ROWS))
        if (index := find_header(rows, reading.expected)) is not None:
            width = max(at for row in rows[index:] for at, cell in enumerate(row, 1) if cell)
            found.append((sheet, index + 1, (rows[index] + [""] * width)[:width]))
    if not found:
        return None
    best = max(found, key=lambda item: (item[0].sheet_state == "visible", matches(item[2], reading.expected)))
    if others := [quoted(sheet.title) for sheet, _, _ in found if sheet is not best[0]]:
        reading.notices.append(f"Read the sheet {quoted(best[0].title)} of {file.label}, and not {listed(others)}.")
    return best


def _calculated(rows: Iterator[tuple[int, list[str]]], label: str) -> Iterator[tuple[int, list[str]]]:
    for number, row in rows:
        if any(isinstance(cell, Uncalculated) for cell in row):
            raise InputError(
                f"{label}, row {number} has a formula that was never calculated. Open the file in Excel and save it."
            )
        yield number, row


def _fit(row: list[str], names: list[str], number: int, label: str) -> list[str]:
    if any(cell.strip() for cell in row[len(names) :]):
        raise InputError(f"{label}, row {number} has a cell beyond the last column. Give it a header, or clear it.")
    return row[: len(names)] + [""] * (len(names) - len(row))


def _text_cell(sheet: Any, text: str | None, label: str) -> Any:
    if not text:
        return None
    text = _TO_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
    if len(text) > _CELL_CHARACTERS:
        raise _does_not_fit(label, f"a cell of more than {_CELL_CHARACTERS:,} characters")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell


def _does_not_fit(label: str, excess: str) -> InputError:
    return InputError(f"{label} would have {excess}, which Excel cannot hold. Use another format.")
