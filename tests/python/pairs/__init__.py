"""Pairs of texts that are copies, and pairs that only look like copies."""

from pathlib import Path

import yaml


def _load(name):
    return yaml.safe_load(Path(__file__).with_name(f"{name}.yml").read_text(encoding="utf-8"))


FRAMES = _load("frames")
PLACES = {"inside": "{0} {2} {1}", "apart": "{0}\n\n{2}\n\n{1}", "above": "{2}\n\n{0} {1}", "below": "{0} {1}\n\n{2}"}


def _framed(name):
    return [
        (*(PLACES[key.split()[1]].format(*FRAMES[key.split()[0]], side).strip() for side in (a, b)), *formats)
        for key, listed in _load(name).items()
        for a, b, *formats in listed
    ]


COPIES, DIFFERENT = _framed("copies"), _framed("different")
