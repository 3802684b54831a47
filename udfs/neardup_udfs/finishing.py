"""Records how a dbt invocation ended, for the command line, the report and `neardup check`."""

import json
from pathlib import Path
from typing import Any

from neardup_udfs.workspace import Workspace


def _write(path: Path, content: Any) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(content), encoding="utf-8")
    draft.replace(path)


def finish(build: dict[str, Any]) -> Path:
    """Store where the tables are and what failed. After a published run, store the compiled models too."""
    workspace = Workspace(Path(build["workspace"]))
    models = build.pop("models")
    if build["is_published"]:
        stored = workspace.snapshot / "models.json"
        # `dbt build --select` compiles only some models; the others stay as they were.
        earlier = json.loads(stored.read_text(encoding="utf-8")) if build["is_partial"] and stored.exists() else {}
        _write(stored, earlier | models)
    _write(workspace.last_build, build | {"database": str(Path(build["database"]).absolute())})
    return workspace.last_build
