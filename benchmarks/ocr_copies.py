"""Makes a corpus of articles and their OCR copies: each is printed, blurred like a poor scan, and read by Tesseract.

python benchmarks/ocr_copies.py retold.jsonl.gz ocr.jsonl [--articles 60]
"""

import argparse
import gzip
import json
import os
import textwrap
from pathlib import Path

import numpy as np
import pytesseract
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from rapidfuzz.distance import Levenshtein

TYPE_SIZE = 15
LINE_PITCH = 20
# Chosen so that about one character in twenty comes out wrong.
BLUR, NOISE = 1.0, 21


def scanned(text: str, seed: int) -> str:
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, 90) or [""]]
    page = Image.new("L", (760, LINE_PITCH * (len(lines) + 2)), 255)
    for number, line in enumerate(lines, 1):
        ImageDraw.Draw(page).text((20, number * LINE_PITCH), line, 0, ImageFont.load_default(TYPE_SIZE))
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(BLUR)))
    noisy = (pixels + np.random.default_rng(seed).normal(0, NOISE, pixels.shape)).clip(0, 255).astype(np.uint8)
    return pytesseract.image_to_string(Image.fromarray(noisy), config="--psm 6").strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="gzipped JSON Lines with text and cluster")
    parser.add_argument("output", type=Path)
    parser.add_argument("--articles", type=int, default=60)
    arguments = parser.parse_args()
    os.environ["OMP_THREAD_LIMIT"] = "1"
    with gzip.open(arguments.corpus, "rt", encoding="utf-8") as lines:
        articles = {row["cluster"]: row["text"] for row in map(json.loads, lines)}
    rows, errors = [], []
    for seed, (cluster, text) in enumerate(list(articles.items())[: arguments.articles]):
        copy = scanned(text, seed)
        errors.append(Levenshtein.normalized_distance(" ".join(text.split()), " ".join(copy.split())))
        rows += [
            {"doc_id": f"{seed}-{form}", "text": each, "cluster": cluster}
            for form, each in (("original", text), ("scan", copy))
        ]
    arguments.output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    print(f"{len(errors)} copies, characters wrong: {np.mean(errors):.1%}, {min(errors):.1%} to {max(errors):.1%}")


if __name__ == "__main__":
    main()
