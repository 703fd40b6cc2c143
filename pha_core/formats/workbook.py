"""Excel's .xlsx, as the tab-separated text of each sheet."""

import csv
import io
import warnings
import zipfile
from typing import Any

from pha_core import limits
from pha_core.errors import InputError, PhaError
from pha_core.formats.text import to_text


def is_workbook(data: str | bytes) -> bool:
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data


def sheets_of(data: Any) -> dict[str, str]:
    """The visible sheets that are not empty, by name. A formula gives its saved value."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and the like
    try:
        limits.check_size(
            sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).filelist)
        )
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {each.title: _text(each) for each in book if each.sheet_state == "visible"}
    except PhaError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError("This Excel file is damaged or cut short. Save it again.") from error
    if not (filled := {name: text for name, text in sheets.items() if text.strip()}):
        raise InputError("This Excel file is empty.")
    return filled


def _text(sheet: Any) -> str:
    text, cells = io.StringIO(), 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # some programs declare them wrongly
    for row in sheet.iter_rows(values_only=True):
        cells += len(row) + 1
        limits.check_cells(cells)
        limits.check_size(text.tell())
        if row and str(row[0]).startswith(">") and not any(row[1:]):
            text.write(f"{row[0]}\n")  # FASTA that was pasted in: quotes would hide its header
        else:
            # The final tab keeps a sheet from being taken for text with another separator.
            writer.writerow([*(row or [None]), None])
    return to_text(text.getvalue())
