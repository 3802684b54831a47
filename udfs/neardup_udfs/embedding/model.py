"""A loaded model: its identity, its tokenizer, and how a text becomes windows that fit it."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import bfloat16, encoders, gpus, scripts, source
from neardup_udfs.embedding.fastest import Fastest, give_up
from neardup_udfs.embedding.prepared import GRAPH, TOKEN_VECTORS, TOKENIZER, Prepared, prepare

MIN_TOKEN_LIMIT = 8


class Model:
    """A sentence-transformers model with one prefix. Get one from `load_model`."""

    def __init__(self, name: str, prepared: Prepared, prefix: str) -> None:
        self.name = name
        self.prefix = prefix
        self.prepared = prepared
        identity = f"{prepared.digest}\n{prefix}"
        # A workspace may hold this model's vectors at their full length.
        identity += f"\n{prepared.facts.dimensions}" if source.truncation(prepared.original) else ""
        self.fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:16]
        self.dimensions = prepared.facts.dimensions
        self.is_static = prepared.facts.runtime == "static"
        self.tokenizer = Tokenizer.from_file(str(prepared.folder / TOKENIZER))

        self._opening, self._closing = ([], []) if self.is_static else encoders.special_tokens(self.tokenizer)
        self._prefix_ids: list[int] = self.tokenizer.encode(prefix.rstrip(), add_special_tokens=False).ids
        self.token_limit = prepared.facts.max_tokens - len(self._opening + self._prefix_ids + self._closing)
        if self.token_limit < MIN_TOKEN_LIMIT:
            raise InputError(f"The prefix leaves no room for text within the token limit of {name}. Shorten it.")

        self.prefix_tokens = len(self._opening + self._prefix_ids) if prefix else 0
        # The exported graph pools every token, which is wrong for a model that leaves its prompt out.
        self.runs_on_onnx = prepared.facts.runtime == "onnx" and (prepared.facts.pools_prefix or not prefix)
        self._encoder: encoders.Encoder | None = None
        self._opening_encoder = threading.Lock()

    @property
    def passage_prefix(self) -> str:
        """The model's own prefix for texts that queries will search."""
        return source.passage_prefix(self.name, self.prepared.original)

    def unreadable_script(self, text: str) -> str | None:
        """The name of a script that makes up much of the text and that the vocabulary barely covers."""
        if text.isascii():
            return None
        counts = scripts.script_counts(text)
        # Most texts are settled here, without reading the vocabulary.
        if scripts.main_unreadable(counts, frozenset({"Latin"})) is None:
            return None
        return scripts.main_unreadable(counts, self._readable_scripts)

    def windows(self, texts: Sequence[str]) -> list[list[list[int]]]:
        """The model's inputs for each text: one if it fits, else as few as hold it, of even length."""
        return list(map(self._cut, texts, self.token_ids([self.prefix + text for text in texts])))

    def _cut(self, text: str, ids: list[int]) -> list[list[int]]:
        if len(ids) <= self.token_limit + len(self._prefix_ids):
            return [self._opening + ids + self._closing]
        ids = self.token_ids([text])[0] if self.prefix else ids
        count = -(-len(ids) // self.token_limit)
        edges = [len(ids) * number // count for number in range(count + 1)]
        return [self._opening + self._prefix_ids + ids[start:end] + self._closing for start, end in pairwise(edges)]

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's own tokens, without prefix or special tokens."""
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    @cached_property
    def token_vectors(self) -> np.ndarray:
        """The model's input vector for each token id, memory-mapped."""
        return np.asarray(np.load(self.prepared.folder / TOKEN_VECTORS, mmap_mode="r"))

    @property
    def encoder(self) -> encoders.Encoder:
        """The runtime, opened on first use: a run that finds every vector cached never pays for it."""
        with self._opening_encoder:
            if self._encoder is None:
                self._encoder = self._open_encoder()
            return self._encoder

    def _open_encoder(self) -> encoders.Encoder:
        if self.is_static:
            return encoders.StaticEncoder(self.token_vectors)
        on_cpu = (
            encoders.OnnxEncoder(self.prepared.folder / GRAPH)
            if self.runs_on_onnx
            else encoders.TorchEncoder(self.prepared.original, "cpu", self.prefix_tokens)
        )
        faster = bfloat16.encoders(self.prepared.folder / GRAPH) if self.runs_on_onnx else []
        try:
            on_gpus = gpus.encoders(self.prepared.original, self.prefix_tokens) if gpus.devices() else []
        except RuntimeError as error:
            give_up("the GPU", error)
            on_gpus = []
        if not (on_gpus or faster):
            return on_cpu
        return Fastest([*on_gpus, *faster], on_cpu, [windows[0] for windows in self.windows(encoders.PROBES)])

    @cached_property
    def _readable_scripts(self) -> frozenset[str]:
        # Decoding turns a byte-level vocabulary back into letters.
        vocabulary = self.tokenizer.decode_batch([[token] for token in range(self.tokenizer.get_vocab_size())])
        return scripts.readable_scripts(vocabulary) | {"Latin"}


_loading = threading.Lock()
_loaded: dict[tuple[str, str | None, str], Model] = {}


def load_model(name: str, prefix: str | None = None) -> Model:
    """Load a model by hub name or folder. `prefix` replaces the model's own default prompt."""
    with _loading:
        name = source.canonical_name(name)
        stamp = source.stamp(Path(name)) if source.is_folder(name) else ""
        if (name, prefix, stamp) not in _loaded:
            prepared = prepare(name)
            name = source.canonical_name(name)  # A bare name's owner is known once it is downloaded.
            chosen = source.default_prefix(name, prepared.original) if prefix is None else prefix
            _loaded[name, prefix, stamp] = Model(name, prepared, chosen)
        return _loaded[name, prefix, stamp]
