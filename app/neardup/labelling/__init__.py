"""The labelling page: a local web page on which one person answers one pair at a time."""

from neardup.labelling.server import serve
from neardup.labelling.work import MODES, LabellingWork

__all__ = ["MODES", "LabellingWork", "serve"]
