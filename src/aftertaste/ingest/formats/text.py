"""Read a text file of any encoding as blocks of UTF-8."""

import codecs
import re
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from operator import ior

import numpy as np
from charset_normalizer import from_bytes

from aftertaste.errors import AftertasteError
from aftertaste.ingest import limits
from aftertaste.ingest.formats.table import Lines
from aftertaste.ingest.sources import File, reading

BLOCK_BYTES = 8 * limits.MIB
_SAMPLE_BYTES = limits.MIB
_CACHE_BYTES = limits.MIB // 4
_ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
_GARBLED = re.compile("â€|[ÂÃ][\xa0-\xbf]|ðŸ")  # UTF-8 quotes, accents and emoji, read as cp1252

# Bytes that do not decode stay invalid in UTF-8, so that only their row is rejected.
codecs.register_error("aftertaste.mark", lambda error: ("\udcff", error.end))


class TextFile:
    def __init__(self, file: File, encoding: str | None) -> None:
        self.file = file
        self.name = file.name
        self._is_named = bool(encoding)
        try:
            self.encoding = codecs.lookup(encoding or self._detect()).name.removesuffix("-sig")
            "".encode(self.encoding)
        except LookupError:
            raise AftertasteError(f"Unknown encoding {encoding!r}. Try utf-8 or cp949.") from None

    @property
    def undecodable(self) -> str:
        return f"holds bytes that are not {self.encoding}; name the encoding with --encoding"

    def blocks(self) -> Iterator[bytes]:
        """The text in order, each block ending at the end of a line."""
        rest = b""
        chunks = self._chunks()
        for chunk in chain([next(chunks, b"").removeprefix(codecs.BOM_UTF8)], chunks):
            # A final carriage return may be the first half of a Windows line end.
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if len(rest) + (chunk.find(b"\n") if end else len(chunk)) > limits.ROW_BYTES:
                raise AftertasteError(
                    f"{self.name} has a line longer than the limit of "
                    f"{limits.ROW_BYTES // limits.MIB} MiB."
                )
            if end:
                yield b"".join([rest, memoryview(chunk)[:end]])
                rest = b""
            rest += chunk[end:]
        if rest.strip(b"\x1a"):  # DOS ends a file with this
            yield rest.rstrip(b"\x1a") + b"\n"

    def whole(self) -> str:
        return decode(b"".join(self._chunks())).removeprefix("\ufeff")

    def opening(self) -> str:
        """The first characters, even of a file that is one long line."""
        opening = decode(next(self._chunks(), b"")[:_SAMPLE_BYTES]).removeprefix("\ufeff")
        if not self._is_named and self.encoding == "cp1252" and _GARBLED.search(opening):
            raise AftertasteError(
                f"{self.name} mixes UTF-8 with other bytes. Give --encoding utf-8, which rejects "
                "only the rows that hold those."
            )
        return opening

    def _chunks(self) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self.encoding)("aftertaste.mark")
        with reading(self.name), self.file.path.open("rb") as stream:
            while chunk := stream.read(BLOCK_BYTES):
                if self.encoding != "utf-8":
                    text = decoder.decode(chunk, final=not stream.peek(1))
                    chunk = text.encode(errors="surrogateescape")
                yield chunk

    def _detect(self) -> str:
        sample = self.file.head(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES:
            end = max(sample.rfind(b"\n"), sample.rfind(b"\r"), 0)
            sample = sample[: end + end % 2]  # whole characters, in UTF-16 too
        match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1.0).best()
        return match.encoding if match else "utf-8"


def decode(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def is_decoded(cell: str | None) -> bool:
    try:
        (cell or "").encode()
    except UnicodeEncodeError:
        return False
    return True


def find_all(block: bytes, wanted: bytes) -> Lines:
    """The positions of any of these bytes, sought in pieces that fit the processor's cache."""
    content, found = np.frombuffer(block, np.uint8), [np.empty(0, np.int64)]
    for start in range(0, len(content), _CACHE_BYTES):
        piece = content[start : start + _CACHE_BYTES]
        found.append(start + np.flatnonzero(reduce(ior, (piece == byte for byte in wanted))))
    return np.concatenate(found)


def line_ends(block: bytes) -> Lines:
    """The position of the last byte of each line, whichever way the lines end."""
    feeds = find_all(block, b"\n")
    if b"\r" not in block:
        return feeds
    content, returns = np.frombuffer(block, np.uint8), find_all(block, b"\r")
    alone = content[np.minimum(returns + 1, len(content) - 1)] != ord("\n")
    return np.sort(np.concatenate([feeds, returns[alone]]))
