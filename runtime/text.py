"""Reading the text files that users type."""

import csv
import io
from pathlib import Path

from charset_normalizer import from_bytes

from .errors import InputError, cause

TITLE_ROWS = 10  # a table's header is among the first so many


def decode(data: bytes, name: object) -> str:
    text = from_bytes(data, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise InputError(f"{name} is not a text file. Save it as UTF-8.")
    return str(text)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {cause(error)}.") from None


def read_table(path: Path) -> list[list[str]]:
    """The rows of a CSV file that are not blank. Spreadsheets also save with `;` or tabs."""
    text = read_text(path).lstrip()
    delimiter = max(",;\t", key="".join(text.split("\n", TITLE_ROWS)[:TITLE_ROWS]).count)
    try:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        return [cells for row in rows if any(cells := [cell.strip() for cell in row])]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV table: {cause(error)}.") from None
