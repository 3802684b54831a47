from typing import Any

from neardup_udfs.functions.vector import update_index


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    vectors = dbt.ref("neardup", "text_vectors")
    [(config, is_quick)] = settings.select("config, quick").fetchall()
    return update_index(config, None if is_quick else "model", vectors)
