"""An inverted index from words to remarks, to items' listings and to items' reviews."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, reduce
from operator import add, getitem

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from aftertaste.graph.edges import Edges, whole
from aftertaste.graph.evidence import BATCH, Evidence
from aftertaste.graph.matrices import Sparse, tally
from aftertaste.graph.sets import union
from aftertaste.lang import LANGUAGES, lemmas
from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.wishes.parsing import NOT
from aftertaste.recommend.wishes.words import word_uses
from aftertaste.schema import CATEGORIES

_ROWS_AT_ONCE = 1_000_000
_NEGATORS = frozenset().union(*(word_classes(code, "roles")["negator"] for code in LANGUAGES))


def index_tables(evidence: Evidence, remarks: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    items = evidence.items
    keys, descriptors = whole(remarks["key"]), whole(remarks["descriptor"])
    listings = [
        " ".join(filter(None, [name or item, *(kinds or ())]))
        for item, name, kinds in zip(
            *(items[c].to_pylist() for c in ("item", "name", "categories")), strict=True
        )
    ]
    words, uses = word_uses(evidence)
    numbers: dict[str, int] = {}
    cells = [
        _cells(terms, numbers)
        for terms in (
            _key_terms(keys.dictionary.to_pylist(), _signed),
            (_signed(words.split()) for words in descriptors.dictionary.to_pylist()),
            ([name] for name in CATEGORIES),
            _key_terms(listings, list),
            _key_terms(words, list),
        )
    ]
    yield "terms", pa.table({"term": pa.array(list(numbers), pa.string())})
    term, word = cells[4].T
    uses = tally(term, word, 1, (len(numbers), len(words))) @ uses
    uses.sort_indices()
    yield "term_uses", Edges.where(uses, uses=uses.data).to_table()
    del uses
    yield "term_items", _postings([cells[3]], [pa.array(range(len(items)))], len(numbers))
    owners = [keys.indices, descriptors.indices, whole(remarks["category"])]
    yield "term_remarks", _postings(cells[:3], owners, len(numbers))


def _key_terms(keys: list[str], sign: Callable[[list[str]], list[str]]) -> Iterator[list[str]]:
    """A key's words as written and as lemmas, which also split a compound."""
    for first in range(0, len(keys), BATCH):
        batch = keys[first : first + BATCH]
        for key, words in zip(batch, lemmas(batch), strict=True):
            yield [*sign(words), *sign(key.lower().split())]


def _signed(words: list[str]) -> list[str]:
    """Mark the words after a negator, so that "not spicy" never answers for "spicy"."""
    for at, word in enumerate(words):
        if word in _NEGATORS:
            return words[:at] + [NOT + later for later in words[at + 1 :]]
    return words


def _cells(terms_of_each: Iterable[list[str]], numbers: dict[str, int]) -> Ints:
    """Rows of (term, owner), numbering new terms as they come."""
    pairs = (
        (numbers.setdefault(term, len(numbers)), owner)
        for owner, terms in enumerate(terms_of_each)
        for term in dict.fromkeys(terms)
    )
    return np.fromiter(pairs, np.dtype((np.int32, 2)))


def _postings(cells: list[Ints], owners: list[pa.Array], terms: int) -> pa.Table:
    """From each term to the rows that hold it. A row has the terms of each of its owners."""
    # The spare last row answers for an owner of -1.
    terms_of = [
        tally(
            pairs[:, 1],
            pairs[:, 0],
            1,
            (max(pc.max(own).as_py() or 0, pairs[:, 1].max(initial=0)) + 2, terms),
        )
        > 0
        for pairs, own in zip(cells, owners, strict=True)
    ]

    def block(first: int) -> Sparse:
        own = (owner.slice(first, _ROWS_AT_ONCE).fill_null(-1).to_numpy() for owner in owners)
        return reduce(add, map(getitem, terms_of, own))

    firsts = range(0, max(len(owners[0]), 1), _ROWS_AT_ONCE)
    return Edges.where(sparse.vstack(list(map(block, firsts)), format="csr").T.tocsr()).to_table()


class Index:
    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self._terms = tables["terms"]["term"]
        self._remarks = Edges.from_table(tables["term_remarks"])
        self._items = Edges.from_table(tables["term_items"])
        self._uses = Edges.from_table(tables["term_uses"])

    def remarks(self, terms: frozenset[str]) -> Ints:
        """The remarks that hold any of the terms, ascending."""
        return self._union(self._remarks, terms)

    def items(self, terms: frozenset[str]) -> Ints:
        """The items with any of the terms in their name or categories."""
        return self._union(self._items, terms)

    def uses(self, terms: frozenset[str]) -> Floats:
        """How often each item's reviews use the commonest of the terms, in any role."""
        counts = np.zeros(self._uses.targets, np.float32)
        for edges in (self._uses.of(self._numbers[t]) for t in terms if t in self._numbers):
            items = self._uses.target[edges]
            counts[items] = np.maximum(counts[items], self._uses["uses"][edges])
        return counts

    def _union(self, postings: Edges, terms: frozenset[str]) -> Ints:
        return union(*(postings.targets_of(self._numbers[t]) for t in terms if t in self._numbers))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self._terms.to_pylist())}
