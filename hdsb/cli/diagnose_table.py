"""`hdsb diagnose --cases`: assess each row of a table."""

import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from ..case import Case
from ..errors import BadValueError
from ..exchange.case_table import CaseTable
from ..network.names import some
from ..reasoning.wording import printable
from ..sheets.writing import as_csv, save_table
from .diagnose_json import assessment_values
from .progress import progress

_MOST_NAMED = 20


def diagnose_table(
    table: CaseTable, new_case: Callable[[], Case], output: Path | None, *, as_json: bool
) -> None:
    """All the results are written before any bad row is made an error."""
    for note in table.notes:
        print(printable(note), file=sys.stderr)
    rows, bad, count = [], [], len(table.sheet.rows)
    with progress("Assessing", count) as advance:
        for result in table.assess(new_case):
            if result.problem:
                bad.append((result.row.number, result.problem))
            if as_json:
                now = result.assessment
                values = assessment_values(now) if now else {"red_flags": result.red_flags}
                own = {"row": result.row.number, "not_used": table.copied(result.row)}
                line = msgspec.json.encode(own | {"problem": result.problem or None} | values)
                sys.stdout.write(f"{line.decode()}\n")
            else:
                rows.append(table.cells(result))
            advance()
    if output:
        save_table(output, table.header, rows)
        print(printable(f"Wrote {output}: {count - len(bad):,} of {count:,} rows assessed."))
    elif not as_json:
        sys.stdout.write(as_csv(table.header, rows).replace("\r\n", "\n"))
    for number, problem in bad[:_MOST_NAMED]:
        print(printable(f"Row {number}: {problem}"), file=sys.stderr)
    if bad:
        raise BadValueError(
            f"{len(bad):,} of the {count:,} rows of {table.sheet.title} could not be assessed "
            f"({some(number for number, _ in bad)}). The results say why, and hold the rest."
        )
