"""The cache that all of a user's workspaces share."""

import os
from pathlib import Path

import platformdirs


def user_cache() -> Path:
    """Holds prepared models, and compiled plans and templates."""
    return Path(os.environ.get("NEARDUP_CACHE") or platformdirs.user_cache_dir("neardup"))
