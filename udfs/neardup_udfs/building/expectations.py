"""Runs Great Expectations on the corpus's profile."""

import importlib.util
import json
import logging
import sys
from pathlib import Path
from typing import Any

import pyarrow as pa

from neardup_udfs.common.errors import InputError

_RESULTS = pa.schema(
    {
        "name": pa.string(),
        "severity": pa.string(),
        "expectation": pa.string(),
        "success": pa.bool_(),
        "observed": pa.string(),
        "message": pa.string(),
    }
)


def read_suite(path: str | None) -> list[dict[str, Any]]:
    """The expectations of a suite that Great Expectations saved as JSON."""
    if path is None:
        return []
    try:
        suite = json.loads(Path(path).read_text(encoding="utf-8-sig"))
        given = suite.get("suite_parameters") or {}
        entries = [entry | {"kwargs": _filled(entry["kwargs"], given, path)} for entry in suite["expectations"]]
        return [
            {
                "name": f"{Path(path).stem}_{number}",
                "severity": "error" if entry.get("severity", "critical") == "critical" else "warn",
                "expectation": entry["type"],
                "arguments": json.dumps(entry["kwargs"]),
                "message": entry.get("description") or f"{entry['type']} fails for {json.dumps(entry['kwargs'])}.",
            }
            for number, entry in enumerate(entries, 1)
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not an expectation suite ({error}). It must be JSON with a list of expectations, "
            "each with a type and kwargs."
        ) from None


def _filled(arguments: dict[str, Any], given: dict[str, Any], path: str) -> dict[str, Any]:
    """Each `{"$PARAMETER": name}` takes its value from the suite's own `suite_parameters`."""
    names = {
        key: value["$PARAMETER"]
        for key, value in arguments.items()
        if isinstance(value, dict) and "$PARAMETER" in value
    }
    if missing := [name for name in names.values() if name not in given]:
        raise InputError(
            f"{path} uses the parameter {missing[0]!r}, which has no value. Give it one under suite_parameters in that "
            "file. A parameter is a plain name: expressions are not worked out."
        )
    return arguments | {key: given[name] for key, name in names.items()}


def _import_when_used(name: str) -> None:
    if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.loader:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
        if "." in name:
            package, _, child = name.rpartition(".")
            setattr(sys.modules[package], child, sys.modules[name])


def validate(profile: pa.Table, built_in: pa.Table, user_suite: str | None) -> pa.Table:
    """One result for each built-in expectation and each of the user's."""
    stated = built_in.to_pylist() + read_suite(user_suite)
    if not stated:
        return _RESULTS.empty_table()

    # The import takes seconds, nearly half of them for libraries that few expectations use.
    _import_when_used("scipy.stats")
    _import_when_used("altair")
    import great_expectations as gx
    from great_expectations.data_context.types.base import DataContextConfig, InMemoryStoreBackendDefaults
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    logging.getLogger("great_expectations").setLevel(logging.ERROR)
    context = gx.get_context(
        mode="ephemeral",
        project_config=DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False), analytics_enabled=False
        ),
    )
    context.variables.progress_bars = {"globally": False}
    batch = context.data_sources.add_pandas("neardup").read_dataframe(profile.to_pandas())
    results = []
    for entry in stated:
        try:
            configuration = ExpectationConfiguration(type=entry["expectation"], kwargs=json.loads(entry["arguments"]))
            expectation = configuration.to_domain_obj()
        except Exception as error:
            cause = " ".join(str(error).split())
            raise InputError(
                f"The expectation {entry['name']} is not valid: {cause}. Mend it in {user_suite}."
            ) from None
        outcome = batch.validate(expectation)
        details = outcome.result or {"error": str(outcome.exception_info)}
        shown = next((details[key] for key in ("observed_value", "unexpected_count", "error") if key in details), None)
        results.append(entry | {"success": bool(outcome.success), "observed": json.dumps(shown, default=str)[:300]})
    return pa.Table.from_pylist(results, _RESULTS)
