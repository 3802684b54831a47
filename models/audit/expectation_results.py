from typing import Any

from neardup_udfs.building.expectations import validate


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    expectations = dbt.ref("neardup", "expectations")
    profile = dbt.ref("neardup", "document_profile")
    [(user_suite,)] = settings.select("expectations").fetchall()
    return validate(profile.to_arrow_table(), expectations.to_arrow_table(), user_suite)
