"""`neardup init`: writes a dbt project of the user's own that uses neardup as a package."""

import json
import shlex
import shutil
from pathlib import Path

from neardup import project
from neardup_udfs import __version__
from neardup_udfs.common.errors import InputError

_TEMPLATE = Path(__file__).parent / "template"
_LABEL_SEEDS = ("labels", "overrides")


def write_project(folder: Path) -> None:
    """Write the project into a new or empty folder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Name a new folder, so that nothing of yours is overwritten.")
    sources = {path.relative_to(_TEMPLATE): path for path in _TEMPLATE.rglob("*") if path.is_file()}
    sources |= {
        Path("seeds", f"my_{name}.csv"): project.home() / "seeds" / f"neardup_{name}.csv" for name in _LABEL_SEEDS
    }
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    (folder / "gitignore").replace(folder / ".gitignore")
    (folder / "packages.yml").write_text(
        f"# The dbt package that came with neardup {__version__}. To share this project, name neardup's git URL and\n"
        "# revision here instead. The dbt package and the Python package must be of one version.\n"
        f"packages:\n  - local: {json.dumps(str(project.home()))}\n",
        encoding="utf-8",
    )
    print(f"Wrote a dbt project to {folder}, with three example documents.")
    print(f"Next: `cd {shlex.quote(str(folder))} && dbt deps && dbt build`. Then set neardup_input in dbt_project.yml.")
