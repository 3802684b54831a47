from typing import Any

from neardup_udfs.functions.wholes import store_wholes


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    texts = dbt.ref("neardup", "whole_texts")
    [(config,)] = settings.select("config").fetchall()
    return store_wholes(config, texts)
