from typing import Any

from neardup_udfs.functions.vector import update_index


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    screen_fit = dbt.ref("neardup", "screen_fit")
    vectors = dbt.ref("neardup", "screen_vectors")
    [(config,)] = settings.select("config").fetchall()
    [(name,)] = screen_fit.select("fingerprint").fetchall()
    return update_index(config, name, vectors)
