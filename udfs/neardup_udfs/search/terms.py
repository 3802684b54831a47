"""TF-IDF over hashed terms, with a search whose cost for each query does not grow with the corpus."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy import sparse

from neardup_udfs.search import matches

# A long text is known by its most telling terms, and asks with fewer still.
_TERMS_KEPT = 1500
_TERMS_ASKED = 96
_POSTINGS_KEPT = 64
_NOMINEES = 100
_PAIRS_AT_ONCE = 4096
HASHED_COLUMNS = 2**20


def _heaviest(matrix: sparse.csr_array, limit: int) -> sparse.csr_array:
    """The matrix with only the largest entries of each row. Ties go to the earlier column."""
    kept = matrix.sorted_indices()
    for row in np.flatnonzero(np.diff(kept.indptr) > limit):
        entries = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        least = np.partition(entries, -limit)[-limit]
        entries[entries < least] = 0
        if (spare := np.count_nonzero(entries) - limit) > 0:
            entries[np.flatnonzero(entries == least)[-spare:]] = 0
    kept.eliminate_zeros()
    return kept


def _counts(texts: Sequence[np.ndarray]) -> tuple[np.ndarray, sparse.csr_array]:
    """The distinct terms in order, and how often each text has each."""
    encoded = pa.array(np.concatenate([np.empty(0, np.uint32), *texts])).dictionary_encode()
    terms, places = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    columns = places.astype(np.int32)[encoded.indices.to_numpy()]
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, texts)])), (len(texts), len(terms))
    )
    counts.sum_duplicates()
    return terms, counts


class TermIndex:
    """One kind of term in a corpus. With `is_whole`, no text's terms are cut short, so an excerpt finds its source."""

    def __init__(self, texts: Sequence[np.ndarray], *, is_whole: bool = False) -> None:
        terms, counts = _counts(texts)
        # One more column, which no text holds, stands for every unknown term.
        self._terms = np.append(terms, np.uint32(2**32 - 1))
        self._holders = np.bincount(counts.indices, minlength=len(self._terms)).astype(np.int32)
        self._text_count, self._is_whole = len(texts), is_whole
        columns = np.arange(len(terms), dtype=np.int32)
        self.rows = self._weighted(counts, columns, columns, len(self._terms))
        self._postings = _heaviest(self.rows.T.tocsr(), _POSTINGS_KEPT)

    def _columns(self, terms: np.ndarray) -> np.ndarray:
        columns = self._terms.searchsorted(terms)
        return np.where(self._terms[columns] == terms, columns, len(self._terms) - 1)

    def holders(self, terms: np.ndarray) -> np.ndarray:
        """How many of the corpus's texts hold each term."""
        return self._holders[self._columns(terms)]

    def likely_holders(self, terms: np.ndarray, count: int) -> list[int]:
        """The rows of the texts that hold most of some terms, going by a sample of them."""
        sample = self._columns(terms[:: max(1, len(terms) // _TERMS_ASKED)])
        starts, holders = self._postings.indptr, self._postings.indices
        lists = [holders[start:end] for start, end in zip(starts[sample], starts[sample + 1], strict=True)]
        rows, held = np.unique(np.concatenate([holders[:0], *lists]), return_counts=True)
        return rows[np.argsort(-held, kind="stable")[:count]].tolist()

    def _weighted(
        self, counts: sparse.csr_array, columns: np.ndarray, places: np.ndarray, width: int
    ) -> sparse.csr_array:
        """Unit rows. For each term counted, `columns` has its place in the index and `places` that in the result."""
        rarity = 1 + np.log((1 + self._text_count) / (1 + np.maximum(self._holders[columns], 1)), dtype=np.float32)
        counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
        kept = counts if self._is_whole else _heaviest(counts, _TERMS_KEPT)
        values = kept.data / np.repeat(np.sqrt(kept.power(2).sum(axis=1)), np.diff(kept.indptr))
        return sparse.csr_array((values, places[kept.indices], kept.indptr), (kept.shape[0], width))

    def rows_for(self, texts: Sequence[np.ndarray]) -> sparse.csr_array:
        """Unit vectors for texts that are not in the corpus."""
        terms, counts = _counts(texts)
        columns = self._columns(terms)
        rows = self._weighted(counts, columns, columns, len(self._terms))
        rows.sum_duplicates()
        return rows

    def hashed_rows(self, texts: Sequence[np.ndarray]) -> sparse.csr_array:
        """The same with each term in a column that its hash chooses, so that two texts can share unknown terms."""
        terms, counts = _counts(texts)
        rows = self._weighted(counts, self._columns(terms), (terms % HASHED_COLUMNS).astype(np.int32), HASHED_COLUMNS)
        rows.sum_duplicates()
        return rows

    def nominate(self, queries: sparse.csr_array, *, are_indexed: np.ndarray) -> np.ndarray:
        """Matches of each query with the texts that share its most telling terms, roughly scored."""
        asked = queries.copy()
        # A term that only the query itself holds leads nowhere.
        own_count = np.repeat(are_indexed, np.diff(asked.indptr))
        asked.data[self._holders[asked.indices] <= own_count] = 0
        asked.eliminate_zeros()
        product = _heaviest(_heaviest(asked, _TERMS_ASKED) @ self._postings, _NOMINEES).tocoo()
        found = np.empty(product.nnz, matches.MATCH)
        found["query"], found["row"], found["score"] = product.row, product.col, product.data
        return found

    def cosines(self, queries: sparse.csr_array, query: np.ndarray, row: np.ndarray) -> np.ndarray:
        """The cosine of each pair of a query and a text."""
        parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(query), _PAIRS_AT_ONCE))
        sums = [queries[query[part]].multiply(self.rows[row[part]]).sum(axis=1) for part in parts]
        return np.concatenate([np.empty(0), *sums])
