"""`neardup sync`: makes a vector store hold the kept chunks."""

from neardup.syncing.reconciling import Outcome, sync

__all__ = ["Outcome", "sync"]
