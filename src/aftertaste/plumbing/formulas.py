"""Keep a spreadsheet from running a CSV cell as a formula, in a way that can be undone."""

import pyarrow as pa
import pyarrow.compute as pc

# Apostrophes that were already there get one more, so that `unguard` is exact.
_RISKY = r"'*[=+\-@\t\r]"


def guard(cells: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(cells, f"^({_RISKY})", r"'\1")


def unguard(cells: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(cells, f"^'({_RISKY})", r"\1")
