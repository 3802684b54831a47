"""The type and valid range of each setting. Defaults live in dbt_project.yml."""

import codecs
import difflib
import json
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from neardup_udfs.common.errors import InputError


class Kind(NamedTuple):
    """What a setting holds: its column's type, the words for an error message, and the type that pydantic checks."""

    sql_type: str
    expected: str
    annotation: Any

    def optional(self) -> "Kind":
        """The same kind, which may also be left empty."""
        return self._replace(annotation=self.annotation | None)


def _whole(least: int) -> Kind:
    return Kind("integer", f"a whole number, {least} or more", Annotated[int, Field(ge=least, lt=2**31)])


def _one_of(*choices: str) -> Kind:
    return Kind("varchar", "one of " + ", ".join(choices), Literal[choices])


def _codec(name: str) -> str:
    "".encode(name)  # Refuses what is not a text encoding, such as base64.
    return codecs.lookup(name).name


_Name = Annotated[str, Field(coerce_numbers_to_str=True)]
_AS_LIST = BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])
_Switch = Annotated[bool, AfterValidator(lambda is_on: "on" if is_on else "off")]

_FLAG = Kind("boolean", "true or false", bool)
_TEXT = Kind("varchar", "text", str)
_TEXTS = Kind("varchar[]", "a name or a list of names", Annotated[list[_Name], _AS_LIST])
_SHARE = Kind("double", "a number from 0 to 1", Annotated[float, Field(ge=0, le=1)])
_SCORE = Kind("double", "a number above 0 and at most 1", Annotated[float, Field(gt=0, le=1)])
_SECONDS = Kind("double", "a number of seconds above 0", Annotated[float, Field(gt=0)])
_SIZE = Kind("varchar", "a size such as 4GB", Annotated[str, Field(pattern=r"^\d+(\.\d+)? ?[MGT]i?B$")])
_ENCODING = Kind("varchar", "an encoding such as windows-1250 or shift_jis", Annotated[str, AfterValidator(_codec)])

KINDS: dict[str, Kind] = {
    "input": _TEXTS,
    "reference": _TEXTS,
    "relation": _TEXT.optional(),
    "id_column": _TEXT.optional(),
    "text_column": _TEXTS,
    "bookkeeping": _TEXTS,
    "encoding": _ENCODING.optional(),
    "ocr": _FLAG,
    "ocr_languages": _TEXT,
    "workspace": _TEXT,
    "definition": _TEXT,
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
    "screen": Kind("varchar", "auto, on or off", Literal["auto"] | _Switch),
    "screen_from_texts": _whole(0),
    "screen_cutoff": _SCORE,
    "whole_search": Kind("varchar", "auto, on or off", Literal["auto"] | _Switch),
    "rules": _TEXTS,
    "extra_rules": _TEXTS,
    "skip_rules": _TEXTS,
    "excuses": _TEXTS,
    "extra_excuses": _TEXTS,
    "skip_excuses": _TEXTS,
    "min_tokens": _whole(0),
    "max_score_drop": _SHARE,
    "verifier_model": _TEXT,
    "min_entailment": _SCORE,
    "stream_distance": _whole(0),
    "extra_signals": _TEXTS,
    "skip_signals": _TEXTS,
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
    "keep": _TEXT.optional(),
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
    "spill_limit": _SIZE.optional(),
    "time_budget": _SECONDS.optional(),
    "ray_address": _TEXT.optional(),
}


def keep_column(keep: str | None) -> str | None:
    """The column that the setting `keep` names, unless it is one of the orders that need none."""
    return None if keep in ("newest", "oldest", "longest") else keep


@cache
def _adapter(kind: Kind) -> TypeAdapter[Any]:
    return TypeAdapter(kind.annotation)


def read(name: str, value: Any) -> Any:
    """One setting's value in its proper type."""
    if name not in KINDS:
        hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, KINDS, n=1))
        raise InputError(f"There is no setting {name!r}.{hint} See docs/settings.md.")
    # A number or a flag is checked as it would be typed, so that `true` does not pass for 1.
    typed = str(value) if isinstance(value, int | float) else value
    try:
        return _adapter(KINDS[name]).validate_python(typed)
    except (ValidationError, LookupError):
        shown = json.dumps(value, default=str)
        raise InputError(f"The setting {name} is {shown}, but must be {KINDS[name].expected}.") from None


def validate(values: Mapping[str, Any]) -> dict[str, Any]:
    """Every setting in its proper type. Bad and contradictory ones are refused."""
    typed = {name: read(name, value) for name, value in values.items()}
    for kind in ("rule", "excuse"):
        listed = typed[f"{kind}s"] + typed[f"extra_{kind}s"]
        # A typo is always held, which is all that skipping it asks for.
        if unknown := [name for name in typed[f"skip_{kind}s"] if name not in (*listed, "typo")]:
            raise InputError(f"There is no {kind} {unknown[0]!r} to skip. The {kind}s are {', '.join(listed)}.")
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
