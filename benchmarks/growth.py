"""Time and memory on corpora of hostile shapes, at a size and at ten times it.

    python benchmarks/growth.py [--size 500] [--shapes stock template] [-- OPTIONS OF neardup run]

Without options it runs with --quick. A size counts documents, or for `huge` the paragraphs of each of two.
"""

import argparse
import random
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import Row, run_neardup, write_corpus

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmprst" for vowel in "aiou"]
_WORDS = [first + second for first in _SYLLABLES for second in _SYLLABLES]


def words(seed: object, count: int) -> list[str]:
    return random.Random(str(seed)).choices(_WORDS, k=count)


def paragraph(seed: object, count: int = 60) -> str:
    return " ".join(words(seed, count)).capitalize() + "."


def stock(size: int) -> Iterator[Row]:
    """Each document is four of 30 stock paragraphs, as chunk rows wrapped at a width of its own."""
    draw = random.Random(0)
    for number in range(size):
        width = draw.randint(40, 120)
        for place, chosen in enumerate(draw.sample(range(30), 4)):
            text = textwrap.fill(paragraph(chosen), width)
            yield {"doc_id": f"d{number}", "chunk_id": f"d{number}-{place}", "ordinal": place, "text": text}


def tickets(size: int) -> Iterator[Row]:
    """One paragraph is in every ticket."""
    for number in range(size):
        yield {"doc_id": f"d{number}", "text": f"{paragraph(number, 150)}\n\n{paragraph('notice', 150)}"}


def template(size: int) -> Iterator[Row]:
    """Every document is one template with its own number."""
    for number in range(size):
        yield {"doc_id": f"d{number}", "text": f"{paragraph('opening')} Order {number}. {paragraph('closing')}"}


def huge(size: int) -> Iterator[Row]:
    """Two long documents differ in one word."""
    text = "\n\n".join(paragraph(number, 150) for number in range(size))
    yield {"doc_id": "first", "text": text}
    yield {"doc_id": "second", "text": f"{text} Revised."}


def scopes(size: int) -> Iterator[Row]:
    """Each scope has two copies of one text."""
    for number in range(size):
        yield {"doc_id": f"d{number}", "scope": f"s{number // 2}", "text": paragraph("shared")}


def short(size: int) -> Iterator[Row]:
    """Rows of three words, from a small vocabulary."""
    for number in range(size):
        yield {"doc_id": f"d{number}", "text": " ".join(random.Random(number).choices(_SYLLABLES[:20], k=3))}


def chain(size: int) -> Iterator[Row]:
    """Each document is the last one with a word replaced."""
    text = words("chain", 80)
    for number in range(size):
        text[number % 80] = words(number, 1)[0]
        yield {"doc_id": f"d{number}", "text": " ".join(text)}


SHAPES: dict[str, Callable[[int], Iterator[Row]]] = {
    shape.__name__: shape for shape in (stock, tickets, template, huge, scopes, short, chain)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("options", nargs="*", default=["--quick"])
    arguments = parser.parse_args()
    for name in arguments.shapes:
        costs = []
        for size in (arguments.size, 10 * arguments.size):
            with tempfile.TemporaryDirectory() as folder:
                corpus = write_corpus(SHAPES[name](size), Path(folder) / "corpus.jsonl")
                costs.append(run_neardup(corpus, Path(folder) / "workspace", *arguments.options))
        small, large = costs
        print(
            f"{name}: {small.seconds:.0f} s and {large.seconds:.0f} s ({large.seconds / small.seconds:.1f} times), "
            f"{small.gigabytes:.1f} GB and {large.gigabytes:.1f} GB",
            flush=True,
        )


if __name__ == "__main__":
    main()
