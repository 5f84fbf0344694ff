"""Build the English word list: known words by frequency in reviews, with WordNet's lemmas."""

import re
from collections import Counter
from pathlib import Path

import typer
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from transformers import AutoTokenizer

from aftertaste.lang.datafiles import data_folder, word_classes
from aftertaste.lang.english import spelling
from training.english.sets import labelled_sets
from training.english.vectors import MINILM

_NOT_REVIEWS = ("sst", "vader", "written")
_IRREGULAR = {
    "was": "be", "is": "be", "are": "be", "has": "have", "does": "do", "ca": "can", "wo": "will",
    "men": "man", "cookies": "cookie", "brownies": "brownie", "smoothies": "smoothie",
    "veggies": "veggie", "leaves": "leaf",
}  # fmt: skip


def _write(words: list[str], lemmas: dict[str, str]) -> None:
    lines = (
        word if lemmas.get(word, word) == word else f"{word}\t{lemmas[word]}" for word in words
    )
    (data_folder("en") / "words.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    spelling.dictionary.cache_clear()
    spelling.mended.cache_clear()


def _lemma(word: str, wordnet: WordNetCorpusReader) -> str:
    """Without a tag to go by, an adjective stays as it is, and so does a noun that is no plural."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if (
        word in word_classes("en", "roles")["stopword"]
        or len(word) < 4
        or word.endswith(("ss", "us"))
    ):
        return wordnet.morphy(word, "v") or word
    nouns, verbs, adjectives = (wordnet._morphy(word, kind) for kind in "nva")
    if word.endswith("s"):
        return next((base for base in nouns + verbs if base != word), word)
    if word.endswith(("er", "est")) and not nouns + verbs:
        return next((base for base in adjectives if base != word), word)
    if word in adjectives and word not in ("loved", "liked", "enjoyed", "hated", "recommended"):
        return word
    return next(iter(nouns + verbs), word)


def main(data: Path, wordnet_folder: Path) -> None:
    """WORDNET_FOLDER is NLTK's corpora/wordnet."""
    WordNetCorpusReader.map_wn = lambda *_: None  # it would look for another copy of WordNet
    wordnet = WordNetCorpusReader(str(wordnet_folder), None)
    counts: Counter[str] = Counter()
    written = set()
    for name, examples in labelled_sets(data / "en").items():
        words = re.findall(
            r"\b[a-z]+\b", spelling.plain(" ".join(example.text for example in examples))
        )
        counts.update(
            {w: n * (0.05 if name in _NOT_REVIEWS else 1) for w, n in Counter(words).items()}
        )
        written |= set(words) if name == "written" else set()
    written |= set(Path(__file__).with_name("dishes.txt").read_text(encoding="utf-8").split())
    pieces = {
        w for w in AutoTokenizer.from_pretrained(MINILM).get_vocab() if re.fullmatch("[a-z]+", w)
    }

    def by_frequency(words: set[str]) -> list[str]:
        return sorted(words, key=lambda word: (-counts[word], word))

    known = {word for word in counts if wordnet.morphy(word)} | pieces | written | {"nt"}
    known = {word for word in known if not re.search(r"(.)\1\1", word)}
    _write(by_frequency(known), {})
    # A frequent unknown word is real unless it is a slip for a far commoner one.
    known |= {
        w
        for w, n in counts.items()
        if n >= 4
        and (spelling.mended(w) == w or counts[spelling.mended(w)] < 4 * n)
        and not re.search(r"(.)\1\1", w)
    }
    _write(by_frequency(known), {})
    # A rare real word is listed only where it would otherwise be taken for a mistake.
    rare = {
        w + end
        for w in wordnet.words()
        if re.fullmatch("[a-z]{4,}", w)
        for end in ("", "s" * (w[-1] != "s"))
    }
    known |= {w for w in rare if spelling.mended(w) != w or spelling.missing_space(w)}
    _write(by_frequency(known), {word: _lemma(word, wordnet) for word in known})


if __name__ == "__main__":
    typer.run(main)
