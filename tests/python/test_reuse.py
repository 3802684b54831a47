"""A run reuses the rows of the pairs that have not changed, and they are the rows that a fresh run would make."""

import shutil

import duckdb

from pipeline import CommandLine
from sheets import read, write
from writing import prose

TABLES = ("differences", "judged_differences", "word_differences")
MENU = "Home > Guides > Ferries"


def pair(name, a, b, **columns):
    return [
        {"doc_id": f"{name}/{side}", "text": text.format(prose(name, 90), prose(f"{name} ends", 40)).strip()} | columns
        for side, text in (("a", a), ("b", b))
    ]


def stamped(name):
    return pair(name, "{} {}", "{} Checked. {}")


def test_what_a_pair_rests_on_is_judged_again_and_nothing_else(neardup, tmp_path_factory):
    def excuses(built, name):
        query = "select distinct coalesce(excuse, cause) from judged_differences where a_chunk = ?"
        return built.column(query, f"{name}/a#whole")

    def run(*options):
        """Runs on the corpus, and checks the tables against those of a run with the same state and no database."""
        shutil.rmtree(fresh.root, ignore_errors=True)
        if neardup.root.exists():
            shutil.copytree(neardup.root / "state", fresh.root / "state")
        options = ("--quick", "--set", "accept_changes=true", *options)
        built, again = neardup.run(corpus, *options), fresh.run(corpus, *options)
        for table in TABLES:
            assert built.rows(f"from {table} order by all") == again.rows(f"from {table} order by all") != []
        assert built.kept() == again.kept()
        return built

    fresh = CommandLine(tmp_path_factory.mktemp("fresh"))
    corpus = [
        *pair("quotes", "{} It’s “here”. {}", '{} It\'s "here". {}'),
        *pair("held", "{} It’s late. {}", "{} It's early. {}"),
        *pair("menu", "{} {}", MENU + "\n\n{} {}"),
        *pair("heading", "{} {}", "Ferry times\n\n{} {}", title="Ferry times"),
        *stamped("one"),
        *stamped("two"),
        *pair("gone", "{} Yes. {}", "{} No. {}"),
    ]
    first = neardup.run(corpus, "--quick")
    assert [excuses(first, name) for name in ("quotes", "heading")] == [["typography"], ["title_line"]]
    assert excuses(first, "one") == ["only one side has some words"]
    assert first.kept("menu") == {"menu/a", "menu/b"}
    # A mark that only a reused row can have.
    with duckdb.connect(neardup.root / "neardup.duckdb") as connection:
        connection.execute("update judged_differences set ground = 'as stored' where excuse = 'typography'")

    corpus = [row | {"title": "Bus times"} if "title" in row else row for row in corpus[:-2]] + stamped("three")
    corpus += [{"doc_id": f"page/{n}", "text": f"{MENU}\n\n{prose(n)}"} for n in range(8)]
    grown = neardup.run(corpus, "--quick", "--set", "accept_changes=true")
    marked = grown.column(
        "select distinct split_part(a_chunk, '/', 1) from judged_differences where ground = 'as stored'"
    )
    assert marked == ["held"]
    assert excuses(grown, "one") == ['only one side has "Checked."']
    assert (len(grown.kept("menu")), len(grown.kept("heading"))) == (1, 2)
    with duckdb.connect(neardup.root / "neardup.duckdb") as connection:
        connection.execute("update judged_differences set ground = 'proved' where ground = 'as stored'")
    run()

    sheet = neardup.folder / "held.csv"
    assert neardup("review", "--to", sheet).status == 0
    write(
        sheet,
        [row | {"is_duplicate": "yes"} for row in read(sheet) if row["level"] == "cause" and "Checked" in row["cause"]],
    )
    assert neardup("review", "--from", sheet, "--labeller", "first").status == 0
    assert excuses(run(), "two") == ["harmless_cause"]
    assert len(run("--set", "skip_excuses=typography").kept("quotes")) == 2


def test_an_excuse_that_replaces_a_built_in_one_sees_the_whole_corpus(neardup):
    (folder := neardup.folder / "excuses").mkdir()
    (folder / "contraction.sql").write_text(
        "select a_chunk, b_chunk, difference_number from {{ ref('differences') }} "
        "qualify count(*) over (partition by exact_cause) >= 6"
    )
    options = ("--quick", "--excuses", folder, "--set", "accept_changes=true")
    assert len(neardup.run(stamped("one"), *options).kept("one")) == 2
    assert len(neardup.run([*stamped("one"), *stamped("two"), *stamped("three")], *options).kept("one")) == 1
    assert len(neardup.run(stamped("one"), *options).kept("one")) == 2
