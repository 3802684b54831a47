"""`neardup try`: what a rule or an excuse would change in the last build. It runs without dbt, and writes nothing."""

from neardup.trying.effects import try_model

__all__ = ["try_model"]
