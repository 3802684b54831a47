"""Processor time, memory and rows on corpora of hostile shapes, at a size and at ten times it.

    python benchmarks/growth.py [--size 500] [--shapes stock] [--definitions same_story] [-- OPTIONS OF neardup run]

Without options it runs with --quick. A size counts documents, or for `huge` the paragraphs of each of two. Each corpus
is run, and then run again with a yes to every pair of its sample, which merges the most. The ratios leave out start-up,
which is the cost of a run on three rows.
"""

import argparse
import csv
import random
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from definitions import answer
from measuring import Cost, Row, query, run_neardup, write_corpus

DEFINITIONS = ["same_facts", "nothing_new", "same_story", "same_thing"]
# Start-up varies by about this much, so less work than this cannot be measured.
_LEAST_SECONDS, _LEAST_GIGABYTES = 0.5, 0.05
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


def runs(rows: Iterable[Row], options: list[str]) -> dict[str, tuple[Cost, int]]:
    """The cost and the rows in all tables, without labels and then with them, if there is anything to label."""
    corpus, found = list(rows), {}
    with tempfile.TemporaryDirectory() as folder:
        workspace, labels = Path(folder) / "workspace", Path(folder) / "labels.csv"
        file = write_corpus(corpus, Path(folder) / "corpus.jsonl")
        labelled = ["--labels", str(labels), "--set", "accept_changes=true", "--set", "max_component=1000000000"]
        for name, more in (("no labels", []), ("labels", labelled)):
            if more and not query(workspace, "from label_sample limit 1"):
                break
            if more:
                answer(workspace, labels, {row["doc_id"]: "one" for row in corpus}, None)
            cost = run_neardup(file, workspace, *options, *more)
            found[name] = cost, query(workspace, "select sum(estimated_size) from duckdb_tables()")[0][0]
    return found


def growth(costs: list[float], least: float) -> str:
    start, small, large = costs
    if large - start < least:
        return f"{small:.2f} and {large:.2f} (too little to measure)"
    ratio = (large - start) / max(small - start, least)
    return f"{small:.2f} and {large:.2f} ({'at least ' * (small - start < least)}{ratio:.1f} times)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--definitions", nargs="+", choices=DEFINITIONS, default=DEFINITIONS)
    parser.add_argument("options", nargs="*", default=["--quick"])
    arguments = parser.parse_args()
    csv.field_size_limit(2**31 - 1)
    runs(short(3), arguments.options)  # The first run after an install compiles the plan.
    for definition in arguments.definitions:
        options = [*arguments.options, "--definition", definition]
        start, _ = runs(short(3), options)["no labels"]
        print(f"{definition}: start-up takes {start.processor_seconds:.2f} s and {start.gigabytes:.2f} GB", flush=True)
        for name in arguments.shapes:
            smaller, larger = (runs(SHAPES[name](size), options) for size in (arguments.size, 10 * arguments.size))
            for state in (state for state in smaller if state in larger):
                (small, few), (large, many) = smaller[state], larger[state]
                seconds = growth([each.processor_seconds for each in (start, small, large)], _LEAST_SECONDS)
                memory = growth([each.gigabytes for each in (start, small, large)], _LEAST_GIGABYTES)
                print(f"  {name}, {state}: seconds {seconds}, GB {memory}, {many / few:.1f} times the rows", flush=True)


if __name__ == "__main__":
    main()
