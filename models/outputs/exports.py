from pathlib import Path
from typing import Any

from neardup_udfs.publishing import publish
from neardup_udfs.workspace import Workspace


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="table")
    settings = dbt.ref("neardup", "settings")
    [(folder, is_demo)] = settings.select("workspace, is_demo").fetchall()
    kept = {
        "kept_documents": dbt.ref("neardup", "exported_documents"),
        "kept_chunks": dbt.ref("neardup", "exported_chunks"),
    }
    exports = {"dropped": dbt.ref("neardup", "dropped"), "changes": dbt.ref("neardup", "changes")}
    state = {
        "merge_log": dbt.ref("neardup", "merge_log"),
        "keepers": dbt.ref("neardup", "keepers"),
        "runs": dbt.ref("neardup", "runs"),
    }
    snapshot = {"settings": settings}
    return publish(Workspace(Path(folder)), is_demo=is_demo, kept=kept, exports=exports, state=state, snapshot=snapshot)
