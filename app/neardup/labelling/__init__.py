"""Labelling and review: a local web page on which one person answers one question at a time, and its files."""

from neardup.labelling.server import serve
from neardup.labelling.work import MODES, LabellingWork

__all__ = ["MODES", "LabellingWork", "serve"]
