"""Carries the questions of review to a spreadsheet, and the answers back: all of them, or none."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from neardup.explain.diffs import Diff, Pieces, in_context, word_diff
from neardup.labelling import effects
from neardup.labelling.blinding import without_scores
from neardup.labelling.questions import (
    CAUSE,
    DOCUMENT,
    LEVELS,
    answer_of,
    key_of,
    kind_of,
    level_of,
    recalled,
    record_of,
)
from neardup.labelling.reviewing import Review
from neardup.labelling.work import LabellingWork
from neardup.tables import Tables
from neardup.wording import counted, shortened
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import read_header, read_table
from neardup_udfs.labels.formula_guard import unguard
from neardup_udfs.labels.sample_file import write_sheet
from neardup_udfs.labels.spellings import read_verdict
from neardup_udfs.labels.store import CAUSES, LABELS, OVERRIDES, Record, Store, open_store

_REQUIRED = ("level", "a_doc_id", "b_doc_id", "cause", "is_duplicate")
_COLUMNS = (*_REQUIRED, "keep", "labeller", "if_yes", "a_shown", "b_shown", "a_title", "b_title", "key")
_CHARACTERS_SHOWN = 2000
_NOUNS = dict(zip(LEVELS, ("cause", "document pair", "chunk pair"), strict=True))
_EFFECTS_SHOWN = 20
# A cause's forecast is a run of the rules, so a large corpus gets fewer.
_CAUSES_FORECAST, _ROWS_FORECAST = 5, 200_000


def with_former(work: LabellingWork, tables: Tables, path: Path) -> LabellingWork:
    """Add the questions that the file answers and the last build no longer asks, so that their answers still count."""
    try:
        rows = [_cells(raw) for _, raw in read_table(path, _COLUMNS)] if path.exists() else []
    except InputError:  # Whatever reads the answers says what is wrong with the file.
        return work
    gone = [
        cells | {"level": cells["level"].strip().lower(), "key": cells["key"].strip()}
        for cells in rows
        if cells["is_duplicate"].strip() and cells["key"].strip() not in work.questions.waiting
    ]
    return replace(work, questions=replace(work.questions, former=recalled(tables, gone)))


def write(work: LabellingWork, path: Path, labeller: str) -> list[str]:
    with open_store(work.state) as store:
        review, labeller = Review(work, store), store.labeller(labeller)
    forecasts, faults = {}, []
    try:
        review.catch_up()
        causes = [(key, each) for key, each in review.waiting(labeller).items() if each["level"] == CAUSE]
        rows_each = work.forecaster.rows if work.forecaster else 0
        for key, cause in causes[: min(_CAUSES_FORECAST, 1 + _ROWS_FORECAST // (rows_each + 1))]:
            forecasts[key] = review.forecast(cause, labeller, "yes", may_work=True)
    except InputError as error:
        faults.append(f"Some causes have no forecast of their effect: {error}")
    questions, waiting = review.questions, review.waiting(labeller)
    rows = (_row(key, question, forecasts.get(key)) for key, question in waiting.items())
    write_sheet(rows, _COLUMNS, path, lambda: _check_replaceable(work, path, labeller))
    counts = Counter(question["level"] for question in waiting.values())
    distant = f" Not asked: {counted(questions.distant, 'distant chunk pair')}, which labels can settle."
    return [
        f"Wrote {', '.join(counted(counts[level], noun) for level, noun in _NOUNS.items())} to {path}."
        + distant * bool(questions.distant),
        "Fill in is_duplicate with yes or no where you can. For a cause, yes means that the difference is harmless.",
        "Of two documents, a stays. To keep the other, put b under keep.",
        *faults,
    ]


def store_answers(work: LabellingWork, path: Path, labeller: str) -> list[str]:
    with open_store(work.state) as store:
        records, unknown, lines = _new_answers(work, store, path, labeller)
        lines += [f"{place}: passed over, since the corpus does not have these texts now." for place in unknown]
        stored, review = store.append(records), Review(work, store)
    if stored:
        with suppress(InputError):
            review.catch_up()
    for record in stored[:_EFFECTS_SHOWN]:
        subject = record.get("cause") or f"{record['a_doc_id']} and {record['b_doc_id']}"
        lines.append(f"{subject}: {answer_of(kind_of(record), record)}. {review.effect(record)}")
    if len(stored) > _EFFECTS_SHOWN:
        lines.append("The page of `neardup review` lists the rest under Answers, with the effect of each.")
    return [*lines, f"Stored {counted(len(records), 'new answer')}."]


def _row(key: str, question: Record, forecast: str | None) -> Record:
    if question["level"] == CAUSE:
        pair, cause = question["examples"][0], question["cause"]
        diff: Diff = in_context(pair)
        forecast = forecast or "Excuses it in each pair that has it. The page forecasts what that settles."
    else:
        pair, texts = question, (question["a_text"], question["b_text"])
        causes = [names[0] for names in question["causes"]]
        cause = "; ".join(causes[:5] + ["…"] * (len(causes) > 5))
        cause = cause or without_scores(question["reason"], "\n".join(texts))
        diff = word_diff(*texts, _CHARACTERS_SHOWN)
        # `held_pairs` asks only about a pair whose yes does this.
        forecast = effects.one_drop(question["level"], question["dropped_doc_id"], question["kept_doc_id"])
    return {name: pair[name] for name in ("a_doc_id", "b_doc_id", "a_title", "b_title")} | {
        "level": question["level"],
        "cause": cause,
        "if_yes": forecast,
        "a_shown": _bracketed(diff["a"]),
        "b_shown": _bracketed(diff["b"]),
        "key": key,
    }


def _bracketed(pieces: Pieces) -> str:
    forms = {"same": "{}", "changed": "⟦{}⟧", "gap": " {} ", "field": "\n{}: "}
    return "".join(forms[kind].format(shortened(text, _CHARACTERS_SHOWN)) for text, kind in pieces).strip()


def _check_replaceable(work: LabellingWork, path: Path, labeller: str) -> None:
    try:
        with open_store(work.state) as store:
            unsaved, unknown, _ = _new_answers(work, store, path, labeller)
    except InputError as error:
        raise InputError(
            f"{path} exists and may hold work that would be lost. Choose another file, or mend this one: {error}"
        ) from error
    if unsaved:
        raise InputError(
            f"{path} holds {counted(len(unsaved), 'answer')} not stored yet, so it was not overwritten. "
            "Store them with `neardup review --from`, or choose another file."
        )
    if unknown:
        raise InputError(
            f"{path} holds {counted(len(unknown), 'answer')} about texts that the corpus does not have now, "
            "so it was not overwritten. Delete it, or choose another file."
        )


def _cells(raw: dict[str, str]) -> dict[str, str]:
    return {name: unguard(raw.get(name, "")) for name in _COLUMNS}


def _new_answers(
    work: LabellingWork, store: Store, path: Path, labeller: str
) -> tuple[list[Record], list[str], list[str]]:
    """The records that the file adds to the store, the rows that answer no known question, and notices."""
    rows = list(read_table(path, _COLUMNS))
    header = rows[0][1] if rows else read_header(path, _COLUMNS)
    if missing := [name for name in _REQUIRED if name not in header]:
        raise InputError(f"{path} has no column {' or '.join(missing)}. `neardup review --to` writes such a file.")
    review, questions = Review(work, store), work.questions
    named: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for key in dict.fromkeys([*questions.waiting, *review.answers, *questions.former]):
        named[_name(review.find(key) or {})].append(key)

    records: dict[tuple[str, str], Record] = {}
    unknown = []
    for number, raw in rows:
        cells = _cells(raw)
        if not cells["is_duplicate"].strip():
            continue
        place, reply = f"{path}, row {number}", read_verdict(cells["is_duplicate"], LABELS)
        if reply is None:
            raise InputError(f"{place}: is_duplicate is {cells['is_duplicate'][:40]!r}. Write yes, no or unsure.")
        if not (question := review.find(_key(cells, named, place))):
            unknown.append(place)
            continue
        name, answer = store.labeller(cells["labeller"].strip() or labeller), answer_of(LABELS, {"verdict": reply})
        record = record_of(question, name, answer, path.name, _keeper(cells, question, place))
        if _said(records.setdefault((key_of(record), name), record)) != _said(record):
            raise InputError(f"{place} contradicts an earlier row about the same question. Correct one of the two.")
    stored = {(key, name): record for key, answers in review.answers.items() for name, record in answers.items()}
    changed = {key: record for key, record in records.items() if _said(stored.get(key, {})) != _said(record)}
    # A cell that says what it said when it was last stored is no news, and must not reverse a later correction.
    imported = {
        (key_of(record), record["labeller"]): _said(record)
        for record in store.history(CAUSES, OVERRIDES)
        if record.get("origin") == path.name
    }
    new = [record for key, record in changed.items() if imported.get(key) != _said(record)]
    notice = (
        f"Passed over {counted(len(changed) - len(new), 'answer')} that {path.name} gave before and that someone "
        "changed later. To bring any back, use the page, or a file of another name."
    )
    return new, unknown, [notice] * (len(new) < len(changed))


def _said(record: Record) -> tuple[str | None, str | None]:
    return record.get("verdict"), record.get("keeper_id")


def _name(question: Record) -> tuple[str, ...]:
    """What tells a row's question when the column `key` is gone."""
    if level_of(question) == CAUSE:
        return CAUSE, question["cause"].strip()
    return level_of(question), *sorted((question[f"{side}_doc_id"] or "").strip() for side in "ab")


def _key(cells: dict[str, str], named: dict[tuple[str, ...], list[str]], place: str) -> str:
    level = cells["level"].strip().lower()
    if level not in LEVELS:
        raise InputError(f"{place}: level is {cells['level'][:40]!r}. It must be one of {', '.join(LEVELS)}.")
    if key := cells["key"].strip():
        return key
    row = {"cause": cells["cause"]} if level == CAUSE else {name: cells[name] for name in _REQUIRED[1:3]}
    keys = named.get(_name(row | {"level": level}), [""])
    if len(keys) > 1:
        raise InputError(f"{place}: these documents have several questions. Keep the column `key`, which tells which.")
    return keys[0]


def _keeper(cells: dict[str, str], question: Record, place: str) -> str | None:
    if not (keep := cells["keep"].strip()) or level_of(question) != DOCUMENT:
        return None
    ids = {question[f"{side}_doc_id"] for side in "ab"}
    keeper = keep if keep in ids else cells.get(f"{keep.lower()}_doc_id")
    if keeper not in ids:
        raise InputError(f"{place}: keep is {keep[:40]!r}. Write a, b or one of the two ids, or leave the cell empty.")
    if question.get("is_keeper_fixed") and keeper != question["a_doc_id"]:
        raise InputError(f"{place}: {question['a_doc_id']} is in the reference, which loses nothing. Empty keep.")
    return keeper
