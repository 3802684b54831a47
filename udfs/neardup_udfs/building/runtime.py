"""The model, vector cache and indexes of one run, opened when a UDF first needs them."""

import json
import threading
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from neardup_udfs.common.workspace import Workspace
from neardup_udfs.embedding import Embedder, Model, load_model
from neardup_udfs.search import VectorIndex
from neardup_udfs.search.growing import GrowingIndex
from neardup_udfs.search.whole_store import WholeStore

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from neardup_udfs.search import Screen
    from neardup_udfs.verifying import Verifier

_lock = threading.RLock()
_open: dict[str, "Runtime"] = {}


class Runtime:
    """Built from `settings.config`. With `read_only` in it, nothing in the workspace is written."""

    def __init__(self, config: str) -> None:
        self.values = json.loads(config)
        self.workspace = Workspace(Path(self.values["workspace"]))
        self._embedder: Embedder | None = None
        self._announced = 0
        self._indexes: dict[str, VectorIndex] = {}
        self.wholes = WholeStore(
            self.workspace.cache / "wholes",
            self.values["threads"],
            self.values["ray_address"],
            read_only=self.values.get("read_only", False),
        )

    @cached_property
    def model(self) -> Model:
        """The local model."""
        return load_model(self.values["model"], self.values["prefix"])

    @property
    def tokenizer(self) -> "Tokenizer | None":
        """The model's tokenizer. A quick run loads no model."""
        return None if self.values["quick"] else self.model.tokenizer

    @property
    def embedder(self) -> Embedder:
        """Embeds through the workspace's cache, within the time budget."""
        with _lock:
            if self._embedder is None:
                budget, spent = self.values["time_budget"], time.time() - self.values["started_at"]
                self._embedder = Embedder(
                    self.model,
                    self.workspace.cache / "vectors",
                    threads=self.values["threads"],
                    deadline=None if budget is None else time.monotonic() + budget - spent,
                    ray_address=self.values["ray_address"],
                    read_only=self.values.get("read_only", False),
                )
            return self._embedder

    @cached_property
    def verifier(self) -> "Verifier":
        """Tests entailment through the workspace's cache, within the time budget."""
        budget = self.values["time_budget"]
        from neardup_udfs.verifying import Verifier

        return Verifier(
            self.values["verifier_model"],
            self.workspace.cache / "entailment.sqlite",
            threads=self.values["threads"],
            deadline=None if budget is None else self.values["started_at"] + budget,
            ray_address=self.values["ray_address"],
            read_only=self.values.get("read_only", False),
        )

    def announce(self, total: int) -> None:
        """Tell the progress line how many texts are coming, once for all of a query's calls."""
        with _lock:
            if total != self._announced:
                self._announced = total
                self.embedder.expect(total)

    @property
    def embedded(self) -> int:
        """How many texts this run has put through the model."""
        return self._embedder.embedded if self._embedder else 0

    def index(self, name: str) -> VectorIndex:
        """The index of the model's vectors (`model`), or of one screen's (its fingerprint)."""
        with _lock:
            if name not in self._indexes:
                is_screen = name != "model"
                kind = GrowingIndex if self.values.get("read_only") else VectorIndex
                self._indexes[name] = kind(
                    self.workspace.cache / "indexes" / (f"screen-{name}" if is_screen else self.values["model_key"]),
                    threads=self.values["threads"],
                    ray_address=None if is_screen else self.values["ray_address"],
                )
            return self._indexes[name]

    @cached_property
    def screen(self) -> "Screen":
        """The screen as last fitted."""
        from neardup_udfs.search import Screen

        return Screen.load(self.model, self._screen_path)

    @property
    def _screen_path(self) -> Path:
        return self.workspace.cache / f"screen-{self.model.fingerprint}.npz"

    def fit_screen(self, sample: Sequence[str]) -> str:
        """Fit the screen unless a sound one is stored, and give its fingerprint."""
        from neardup_udfs.search import Screen

        try:
            return self.screen.fingerprint
        except Exception:  # A missing or damaged file is fitted again.
            self.screen = Screen.fit(self.model, sample)
            self.screen.save(self._screen_path)
            return self.screen.fingerprint

    def close(self) -> None:
        """Flush the vector cache."""
        if self._embedder:
            self._embedder.close()


def for_config(config: str) -> Runtime:
    """The one runtime of a run."""
    with _lock:
        if config not in _open:
            _open[config] = Runtime(config)
        return _open[config]


def close(config: str | None = None) -> None:
    """Close one runtime, or all of those that can write."""
    with _lock:
        for key in [config] if config else [key for key, each in _open.items() if not each.values.get("read_only")]:
            if key in _open:
                _open.pop(key).close()
