"""Options, exports and refusals of `neardup run`."""

import csv

import pytest

from writing import NOTICE, RUNBOOK, article, documents

CORPUS = documents("doc", [RUNBOOK, RUNBOOK, NOTICE])
RULE = """
select a_chunk, b_chunk, 'exclude' as action, 'other teams' as reason
from {{ ref('candidate_pairs') }}
inner join {{ ref('chunk_inputs') }} as a on a_chunk = a.chunk_id
inner join {{ ref('chunk_inputs') }} as b on b_chunk = b.chunk_id
where a."the team's ""name""\" != b."the team's ""name""\" and {{ var('neardup_by_team') }}
"""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--threshold", "0"], "above 0 and at most 1"),
        (["--threshold", "1.5"], "above 0 and at most 1"),
        (["--threshold", "nan"], "above 0 and at most 1"),
        (["--threshold", "0.9", "--quick"], "quick run embeds nothing"),
        (["--set", "threshold=0.9"], "threshold_model"),
        (["--threshold", "0.9", "--set", "threshold_model=e5-small-v2"], "pinned for the model e5-small-v2"),
        (
            ["--set", "threshold=0.9", "--set", "threshold_model=all-MiniLM-L6-v2", "--set", "overlap=8"],
            "pinned for the chunker v1",
        ),
        (["--set", "linkage=single"], "one of complete, representative, split"),
        (["--set", "likage=split"], "Did you mean linkage?"),
        (["--set", "linkage"], "NAME=VALUE"),
        (["--set", "chunk_tokens=9000"], "at most 254 tokens"),
        (["--set", "bands=missing.csv"], "missing.csv"),
        (["--set", "expectations=missing.json"], "missing.json"),
        (["--skip-rule", "small_edits"], "no rule 'small_edits'"),
        (["--rules", "no-such-folder"], "holds no .sql file"),
        (["--labels", "missing.csv"], "missing.csv"),
        (["--text-column", "body"], "body"),
    ],
)
def test_a_bad_setting_stops_before_any_work(neardup, options, message):
    refused = neardup.run(CORPUS, *options, status=2)
    assert message in refused.err
    assert refused.err.count("\n") == 1
    assert not (neardup.root / "cache" / "vectors").exists()


def test_commands_need_a_run(neardup):
    for command in (["report"], ["sample", "--to", "x.csv"], ["explain", "x"], ["compare", "x"]):
        refused = neardup(*command)
        assert (refused.status, "neardup run" in refused.err) == (2, True)


def test_an_export_is_not_its_own_input(neardup):
    neardup.root.mkdir()
    assert "would replace" in neardup("run", neardup.write(CORPUS, "workspace/kept_documents.jsonl")).err


def test_awkward_names_stay_text_and_a_users_rule_holds_for_whole_documents(neardup):
    folder = neardup.folder / 'it\'s {{ 1 + 1 }} [a] "b"'
    (folder / "rules").mkdir(parents=True)
    (folder / "rules" / "other_team.sql").write_text(RULE)
    header = ["{{ key }}", "the body's {% raw %}", 'the team\'s "name"']
    long = article("{{ 7 * 7 }}", 2) + " {{ 7 * 7 }} '); drop table chunks; --"
    rows = [["007", long, "red"], ["1e5", long, "red"], ["NA", long, "blue"], ["=1+1", "<script>", "red"]]
    rows += [["notice", NOTICE, "red"], ["fork", NOTICE.replace("40", "60"), "red"]]
    with (folder / "in.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *rows])
    neardup.root = folder / "out"

    options = ["--id-column", header[0], "--text-column", header[1], "--rules", folder / "rules", "--quick"]
    built = neardup("run", folder / "in.csv", *options, "--set", "by_team=true")
    assert built.status == 0, built.err
    assert "1 dropped" in built.out
    # A pair that a rule excludes is no reason to loosen the definition.
    assert "by the rule figures_differ" in built.out
    assert "Next: run without --quick" in built.out
    with (built.root / "kept_documents.csv").open(newline="", encoding="utf-8-sig") as file:
        assert [row[:3] for row in csv.reader(file, delimiter=";")] == [header, rows[0], *rows[2:]]
    assert built.column("select distinct reason from excluded_pairs where rule = 'other_team'") == ["other teams"]

    (folder / "rules" / "other_team.sql").write_text("select nothing from {{ ref('pair_evidence') }}")
    broken = neardup("run", folder / "in.csv", *options)
    assert (broken.status, "other_team.sql must be SQL" in broken.err) == (2, True)
