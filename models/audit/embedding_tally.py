from typing import Any

import pyarrow as pa

from neardup_udfs.building import runtime


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    # Every model that embeds comes before this one.
    dbt.ref("neardup", "calibration_card")
    dbt.ref("neardup", "item_fates")
    [(config,)] = dbt.ref("neardup", "settings").select("config").fetchall()
    return pa.table({"texts_embedded": [runtime.for_config(config).embedded]})
