"""How much input is too much. docs/input.md states these."""

MIB = 1 << 20

ROW_BYTES = 16 * MIB
TEXT_BYTES = 1_000_000
ID_BYTES = 1_000
COLUMNS = 16_384
SHEET_CELLS = 50_000_000  # from A1 to the furthest one filled, as a sheet is held whole
JSON_DEPTH = 100
JSON_DOCUMENT_BYTES = 512 * MIB  # one document is parsed whole, unlike JSON Lines
ARCHIVE_MEMBERS = 100_000
UNPACKED_BYTES = 1024 * MIB
UNPACKED_RATIO = 100  # reviews compress about threefold


def unpacked_bytes(packed: int) -> int:
    return max(UNPACKED_BYTES, UNPACKED_RATIO * packed)
