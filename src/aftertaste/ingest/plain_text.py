"""Read a small file that is no table, such as a word list, as one string."""

from pathlib import Path

from aftertaste.errors import AftertasteError
from aftertaste.ingest.formats.text import TextFile, is_decoded
from aftertaste.ingest.sources import File, reading


def read_text(path: Path) -> str:
    with reading(str(path)):
        text = TextFile(File(str(path), path.expanduser()), None).whole()
    if not is_decoded(text) or "\0" in text:
        raise AftertasteError(f"{path} is not plain text. Save it as text in UTF-8.")
    return text
