"""The verifier, with a real entailment model: a small one, since CI has to download it."""

import json

import duckdb
import pytest

from neardup_udfs import functions
from neardup_udfs.building import runtime
from neardup_udfs.common.errors import InputError, OutOfTimeError
from neardup_udfs.embedding import gpus
from neardup_udfs.verifying import Verifier
from neardup_udfs.verifying.claims import Claim, claims, reworded_claims
from neardup_udfs.verifying.model import EntailmentModel, locate
from writing import LEAVE, NOTICE, RUNBOOK

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
SOURCE = "The ferry leaves at dawn. Dogs are allowed on deck."
FAITHFUL = "The ferry departs at dawn. Dogs may go on deck."
CHANGED = "The ferry departs at dawn. Dogs are strictly forbidden anywhere on deck."


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    values = {"verifier_model": MODEL, "min_entailment": 0.9, "time_budget": None, "threads": 1, "ray_address": None}
    config = json.dumps(values | {"workspace": str(tmp_path_factory.mktemp("verified"))})
    yield config
    runtime.close(config)


@pytest.fixture(scope="module")
def verifier(config):
    return runtime.for_config(config).verifier


def test_a_sentence_is_tested_against_those_that_it_draws_on():
    joined = "Promote the replica with the script, and set the clock offset."
    source = f"{LEAVE} {RUNBOOK} {NOTICE}"
    premise = "Promote the replica with the failover script. Set the clock offset to -5 seconds on the new primary."
    assert claims(f"{LEAVE} {joined}", source) == [Claim(premise, joined)]


def test_a_shorter_rewrite_answers_for_what_it_rewords_but_not_for_what_it_omits_or_shortens():
    full = "Revenue climbed in Asia. The board met twice. Staff got a bonus, paid in shares over the next four years."
    brief = "Profit rose across Asia. Staff received a bonus."
    assert reworded_claims(full, brief) == [Claim(brief, "Revenue climbed in Asia.")]


def test_sql_gets_the_weakest_sentence(config):
    functions.register(connection := duckdb.connect())
    query = "select neardup_unsupported(unnest($1), $2, $3)"
    (same,), (faithful,), (changed,) = connection.execute(
        query, [[SOURCE, FAITHFUL, CHANGED], SOURCE, config]
    ).fetchall()
    assert same is None
    assert faithful["entailment"] > 0.9
    assert (changed["sentence"], changed["entailment"] < 0.1) == ("Dogs are strictly forbidden anywhere on deck.", True)


def test_testing_stops_at_the_first_failure(verifier):
    before = verifier.scored
    verifier.weakest([("Cats wear yellow boots. The ferry sails at dawn. Dogs can be on deck.", SOURCE)], 0.9)
    assert verifier.scored == before + 1


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Die Fähre verlässt frühmorgens den Nordhafen.", "Frühmorgens verlässt die Fähre den Südhafen."),
        ("The ferry leaves at dawn" + ", at dawn" * 300, SOURCE),
        ("The ferry takes at least eight cars.", "The ferry takes more than eight cars."),
    ],
    ids=["another language", "too long", "a bound"],
)
def test_what_the_model_cannot_judge_is_not_supported(verifier, text, source):
    assert verifier.weakest([(text, source)], 0.9)[0].entailment == 0


def test_scores_are_kept_and_a_spent_budget_stops_new_ones(config, verifier):
    found = verifier.weakest([(FAITHFUL, SOURCE)], 0.9)
    late = Verifier(MODEL, runtime.for_config(config).workspace.cache / "entailment.sqlite", deadline=0, read_only=True)
    assert late.weakest([(FAITHFUL, SOURCE)], 0.9) == found
    with pytest.raises(OutOfTimeError):
        late.weakest([("Something new.", SOURCE)], 0.9)


def test_the_model_is_taken_from_sentence_transformers_home_and_its_revision_keys_the_scores(
    config, verifier, tmp_path, monkeypatch
):
    found, downloaded = verifier.weakest([(FAITHFUL, SOURCE)], 0.9), locate(MODEL)
    repository = tmp_path / f"models--{MODEL.replace('/', '--')}"
    for part in ("refs", "snapshots"):
        (repository / part).mkdir(parents=True)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))

    def weakest_at(revision):
        (repository / "snapshots" / revision).symlink_to(downloaded)
        (repository / "refs/main").write_text(revision)
        assert locate(MODEL) == repository / "snapshots" / revision
        cache = runtime.for_config(config).workspace.cache / "entailment.sqlite"
        return Verifier(MODEL, cache, deadline=0, read_only=True).weakest([(FAITHFUL, SOURCE)], 0.9)

    assert weakest_at(downloaded.name) == found
    with pytest.raises(OutOfTimeError):
        weakest_at("0" * 40)


def test_the_cpu_takes_over_from_a_device_that_fails(monkeypatch, capsys):
    monkeypatch.setattr(gpus, "devices", lambda: ("meta",))  # It takes the weights, and cannot compute.
    [score] = EntailmentModel(MODEL, 1).scores([Claim("Dogs are allowed on deck.", "Dogs may go on deck.")])
    assert score > 0.9
    assert "Going on without the GPU" in capsys.readouterr().err


def test_a_damaged_cache_is_replaced_unless_it_is_only_read(tmp_path):
    (cache := tmp_path / "scores.sqlite").write_text("damaged" * 100)
    for read_only in (True, False):
        assert Verifier(MODEL, cache, read_only=read_only).weakest([(SOURCE, SOURCE)], 0.9) == [None]
        assert cache.read_bytes().startswith(b"damaged") == read_only


def test_a_folder_without_a_model_is_an_error(tmp_path):
    with pytest.raises(InputError, match="verifier_model"):
        Verifier(str(tmp_path), tmp_path / "scores.sqlite").weakest([(FAITHFUL, SOURCE)], 0.9)
