"""What SQL cannot do for neardup: parse, tokenise, embed, search, diff and cluster."""

import atexit
import gc
import os

__version__ = "0.3.0"

# Set before any dependency is imported, since most read these once.
os.environ.update(
    DO_NOT_TRACK="1",
    DBT_SEND_ANONYMOUS_USAGE_STATS="false",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    RAY_USAGE_STATS_ENABLED="0",
)
# NumPy's threads would spin for a tenth of a second after it is imported, and after each product.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def tune_memory() -> None:
    """dbt and the UDFs make millions of small objects, which the default settings scan again and again."""
    gc.set_threshold(100_000, 20, 20)
    # Python would scan them all several times more as it exits.
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it reuses smaller ones, and stops asking the system for each anew.
    bytes(30 << 20)
