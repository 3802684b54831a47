"""People's answers about pairs of texts: the store that keeps them, and the files that carry them in and out."""

from neardup_udfs.labels.importing import import_labels, import_overrides
from neardup_udfs.labels.keys import pair_key, text_key
from neardup_udfs.labels.rounds import clarified_rule, clarify
from neardup_udfs.labels.sample_file import write_sample
from neardup_udfs.labels.store import Answers

__all__ = [
    "Answers",
    "clarified_rule",
    "clarify",
    "import_labels",
    "import_overrides",
    "pair_key",
    "text_key",
    "write_sample",
]
