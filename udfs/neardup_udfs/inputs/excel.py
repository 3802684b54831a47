"""Reads and writes Excel workbooks, with every cell as text."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date, datetime, time
from itertools import islice
from typing import IO, Any

import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import ARC_STYLE, STYLES_TYPE

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.archives import check_zip
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.header import SEARCHED_ROWS, find_header, matches, to_pieces
from neardup_udfs.inputs.notices import cause, listed, quoted
from neardup_udfs.inputs.pieces import Piece, Reading

_CELL_CHARACTERS = 32_767
_SHEET_ROWS = 1_048_576
# The format spells a character that XML cannot hold as _x000D_.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, SyntaxError, OSError)


def read_excel(file: InputFile, reading: Reading) -> Iterator[Piece]:
    """Reads the first sheet whose header has the most of the expected names."""
    if file.path.stat().st_size == 0:
        return
    try:
        with ExitStack() as stack:
            book = _open(file, stack, values=False)
            found = _find_sheet(book, file, stack, reading)
            if found is None:
                return
            sheet, header_row, names = found
            limits.check_columns(len(names), file.label)
            rows = islice(enumerate(_rows(sheet, file, stack), 1), header_row, None)
            yield from to_pieces(names, ((number, _fit(row, names, number, file.label)) for number, row in rows))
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


def _open(file: InputFile, stack: ExitStack, values: bool) -> Any:
    reader = ExcelReader(stack.enter_context(file.path.open("rb")), read_only=True, data_only=values)
    check_zip(reader.archive, file)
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
    return reader.wb


def _find_sheet(book: Any, file: InputFile, stack: ExitStack, reading: Reading) -> tuple[Any, int, list[str]] | None:
    """The sheet, the number of its header row, and a name for each column in use."""
    found = []
    for sheet in book.worksheets:
        rows = list(islice(_rows(sheet, file, stack), SEARCHED_ROWS))
        if (index := find_header(rows, reading.expected)) is not None:
            width = max(at for row in rows[index:] for at, cell in enumerate(row, 1) if cell)
            found.append((sheet, index + 1, (rows[index] + [""] * width)[:width]))
    if not found:
        return None
    best = max(found, key=lambda item: (item[0].sheet_state == "visible", matches(item[2], reading.expected)))
    if others := [quoted(sheet.title) for sheet, _, _ in found if sheet is not best[0]]:
        reading.notices.append(f"Read the sheet {quoted(best[0].title)} of {file.label}, and not {listed(others)}.")
    return best


def _rows(sheet: Any, file: InputFile, stack: ExitStack) -> Iterator[list[str]]:
    """A formula gives its saved result. A script that wrote `=1+1` as text saved none, and that text is kept."""
    saved = None
    for index, cells in enumerate(sheet.iter_rows()):
        if any(cell.data_type == "f" for cell in cells):
            saved = saved or enumerate(_open(file, stack, values=True)[sheet.title].iter_rows())
            results = zip(cells, next(row for at, row in saved if at == index), strict=True)
            cells = [cell if result.value is None and result.data_type == "n" else result for cell, result in results]
        yield [_spelt(cell) for cell in cells]


def _spelt(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    text = str(value).removesuffix(".0")
    # The number 7 in the format 000 is the id 007.
    return text.zfill(len(cell.number_format)) if text.isdigit() and set(cell.number_format) == {"0"} else text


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
    return InputError(f"{label} would have {excess}, which Excel cannot hold. Give an input of another format first.")
