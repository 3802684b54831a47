"""Runs one peer on citations in a process of its own, and writes its groups of ids.

python benchmarks/citation_tools.py bib-dedupe|splink CORPUS.jsonl GROUPS.json
"""

import json
import sys
from pathlib import Path

import pandas as pd


def bib_dedupe(records: pd.DataFrame) -> list[list[str]]:
    """The steps of its README, with their defaults. What it calls a maybe stays apart."""
    from bib_dedupe.bib_dedupe import block, cluster, match, prep

    records = records.rename(columns={"doc_id": "ID"}).assign(ENTRYTYPE="article").fillna("")
    return [list(group) for group in cluster(match(block(prep(records, cpu=1), cpu=1), cpu=1))]


def splink(records: pd.DataFrame) -> list[list[str]]:
    """As its tutorial does: a comparison for each field, weights by expectation maximisation, and clusters at 0.95."""
    import splink.comparison_library as compare
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    fields = [name for name in records if name != "doc_id"]
    for name in fields:
        records[name] = records[name].str.lower().str.replace(r"[\W_]+", " ", regex=True).str.strip()
    fuzzy = {"title", "author", "journal", "abstract"}
    settings = SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="doc_id",
        comparisons=[
            compare.JaroWinklerAtThresholds(name, [0.95, 0.85]) if name in fuzzy else compare.ExactMatch(name)
            for name in fields
        ],
        blocking_rules_to_generate_predictions=[
            block_on("substr(title, 1, 20)"),
            block_on("substr(author, 1, 5)", "year"),
            block_on("pages"),
        ],
    )
    linker = Linker(DuckDBAPI().register(records), settings)
    linker.training.estimate_probability_two_random_records_match([block_on("title", "year")], recall=0.8)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for rule in (block_on("title"), block_on("year", "pages")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    pairs = linker.inference.predict()
    groups = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, 0.95).as_pandas_dataframe()
    return list(groups.groupby("cluster_id")["doc_id"].agg(list))


if __name__ == "__main__":
    tool, source, target = sys.argv[1:]
    given = pd.read_json(source, lines=True, dtype=False).astype(object)
    Path(target).write_text(json.dumps({"bib-dedupe": bib_dedupe, "splink": splink}[tool](given)))
