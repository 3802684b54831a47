"""The type and valid range of each setting. Defaults live in dbt_project.yml."""

import difflib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from neardup_udfs.errors import InputError


@dataclass(frozen=True)
class Kind:
    """What a setting holds. `read` takes a value as YAML or a command line gives it, or raises ValueError."""

    sql_type: str
    expected: str
    read: Callable[[Any], Any]
    is_optional: bool = False

    def optional(self) -> "Kind":
        """The same kind, which may also be left empty."""
        return Kind(self.sql_type, self.expected, self.read, is_optional=True)


def _require(condition: bool, value: Any) -> Any:
    if not condition:
        raise ValueError
    return value


def _flag(value: Any) -> bool:
    word = str(value).lower()
    return bool(
        _require(word in {"true", "yes", "on", "1", "false", "no", "off", "0"}, word in {"true", "yes", "on", "1"})
    )


def _text(value: Any) -> str:
    return str(_require(isinstance(value, str | int | float), value))


def _texts(value: Any) -> list[str]:
    return [_text(item) for item in (value if isinstance(value, list) else [] if value is None else [value])]


def _screen(value: Any) -> str:
    return "auto" if value == "auto" else "on" if _flag(value) else "off"


def _whole(least: int) -> Kind:
    return Kind(
        "integer", f"a whole number, {least} or more", lambda v: _require(least <= int(str(v)) < 2**31, int(str(v)))
    )


def _one_of(*choices: str) -> Kind:
    return Kind("varchar", "one of " + ", ".join(choices), lambda value: _require(value in choices, value))


_FLAG = Kind("boolean", "true or false", _flag)
_TEXT = Kind("varchar", "text", _text)
_TEXTS = Kind("varchar[]", "a name or a list of names", _texts)
_SHARE = Kind("double", "a number from 0 to 1", lambda v: _require(0 <= float(str(v)) <= 1, float(str(v))))
_SCORE = Kind("double", "a number above 0 and at most 1", lambda v: _require(0 < float(str(v)) <= 1, float(str(v))))
_SECONDS = Kind("double", "a number of seconds above 0", lambda v: _require(float(str(v)) > 0, float(str(v))))
_SIZE = Kind("varchar", "a size such as 4GB", lambda v: _require(bool(re.fullmatch(r"\d+(\.\d+)? ?[MGT]i?B", v)), v))

KINDS: dict[str, Kind] = {
    "input": _TEXTS,
    "reference": _TEXTS,
    "relation": _TEXT.optional(),
    "id_column": _TEXT.optional(),
    "text_column": _TEXT.optional(),
    "workspace": _TEXT,
    "quick": _FLAG,
    "model": _TEXT,
    "prefix": _TEXT.optional(),
    "vector_model": _TEXT.optional(),
    "chunk_tokens": _whole(16).optional(),
    "overlap": _whole(0),
    "strip_boilerplate": _FLAG,
    "boilerplate_share": _SCORE,
    "boilerplate_min_documents": _whole(2),
    "min_jaccard": _SCORE,
    "neighbours": _whole(1),
    "max_neighbours": _whole(1),
    "close_score": _SCORE,
    "screen": Kind("varchar", "auto, on or off", _screen),
    "screen_from_texts": _whole(0),
    "screen_cutoff": _SCORE,
    "rules": _TEXTS,
    "extra_rules": _TEXTS,
    "skip_rules": _TEXTS,
    "min_tokens": _whole(0),
    "max_score_drop": _SHARE,
    "stream_distance": _whole(0),
    "threshold": _SCORE.optional(),
    "threshold_model": _TEXT.optional(),
    "threshold_chunker": _TEXT.optional(),
    "labels": _TEXTS,
    "overrides": _TEXTS,
    "bands": _TEXT,
    "labelling_rule": _TEXT,
    "merge_tolerance": _SHARE,
    "merge_ceiling": _SCORE,
    "review_tolerance": _SHARE,
    "min_band_rate": _SHARE,
    "merge_labelled": _FLAG,
    "edit_labels": _whole(0),
    "rule_labels": _whole(0),
    "round_labels": _whole(0),
    "sample_by_family": _FLAG,
    "family_min_labels": _whole(1),
    "linkage": _one_of("complete", "representative", "split"),
    "split_floor": _SCORE,
    "max_group_size": _whole(1),
    "review_limit": _whole(0),
    "min_kappa": _SHARE,
    "min_search_recall": _SHARE,
    "max_component": _whole(1),
    "accept_changes": _FLAG,
    "expectations": _TEXT.optional(),
    "queries": _TEXT.optional(),
    "compare_models": _TEXTS,
    "threads": _whole(1).optional(),
    "memory_limit": _SIZE.optional(),
    "time_budget": _SECONDS.optional(),
    "ray_address": _TEXT.optional(),
}


def _suggestion(name: str, names: list[str]) -> str:
    close = difflib.get_close_matches(name, names, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def read(name: str, value: Any) -> Any:
    """One setting's value in its proper type."""
    if name not in KINDS:
        raise InputError(f"There is no setting {name!r}.{_suggestion(name, list(KINDS))} See docs/settings.md.")
    kind = KINDS[name]
    if value is None and kind.is_optional:
        return None
    try:
        return kind.read(value)
    except (ValueError, TypeError):
        raise InputError(f"The setting {name} is {json.dumps(value)}, but must be {kind.expected}.") from None


def validate(values: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting in its proper type. Bad and contradictory ones are refused."""
    typed = {name: read(name, value) for name, value in values.items()}
    rules = typed["rules"] + typed["extra_rules"]
    for rule in typed["skip_rules"]:
        if rule not in rules:
            raise InputError(f"There is no rule {rule!r} to skip. The rules are {', '.join(rules)}.")
    contradictions = {
        "input and relation are both set. Give one of them.": typed["input"] and typed["relation"],
        "A threshold is a cosine, and a quick run embeds nothing. Leave out one of them, or set min_jaccard.": (
            typed["quick"] and typed["threshold"] is not None
        ),
        "A threshold belongs to one model. Set threshold_model to the name of the model it was chosen for.": (
            typed["threshold"] is not None and typed["threshold_model"] is None
        ),
        "review_tolerance is under merge_tolerance, but must be the looser of the two.": (
            typed["review_tolerance"] < typed["merge_tolerance"]
        ),
        "merge_ceiling is under merge_tolerance. Raise the ceiling too.": typed["merge_ceiling"]
        < typed["merge_tolerance"],
        "max_neighbours is under neighbours. Raise it too.": typed["max_neighbours"] < typed["neighbours"],
    }
    for message, applies in contradictions.items():
        if applies:
            raise InputError(message)
    return typed
