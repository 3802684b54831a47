"""`neardup check`: what the next build would do with a document, decided by the last build's own SQL."""

from neardup.checking.answers import Answer
from neardup.checking.checker import Checker
from neardup.checking.stream import answer_stream

__all__ = ["Answer", "Checker", "answer_stream"]
