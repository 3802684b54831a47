"""What merges and what does not. Each class builds one corpus that holds many cases, each in its own family."""

import json
import random
import shutil
import textwrap

import pytest

from pipeline import CommandLine
from writing import FOOTER, LEAVE, LEAVE_REWRITTEN, NOTICE, RUNBOOK, article, documents, prose, words

NOTICES = {
    "date": ("12 March 2025", "19 March 2025"),
    "amount": ("40", "60"),
    "version": ("2.4.1", "2.5.0"),
}
STOP, PROMOTE = (
    "Stop the ingest workers before you touch the replica. ",
    "Promote the replica with the failover script. ",
)
FORKS = {
    "verb": ("Stop the", "Start the"),
    "word": ("the failover", "the manual failover"),
    "not": ("Promote the", "Do not promote the"),
    "sign": ("-5", "5"),
    "order": (STOP + PROMOTE, PROMOTE + STOP),
    "keystroke": ("script", "scripts"),
}
PAGE = "# Field guide\n\n" + article("page", 3) + "\n\nSee [the map](https://maps.example/field?zone=4) for more."
ENDINGS = [f"{RUNBOOK} {NOTICE} {FOOTER}", f"{LEAVE} {LEAVE_REWRITTEN} {LEAVE.upper()}"]
SHARED_PARAGRAPH = prose("twice", 130)
EXAM = documents("test", [RUNBOOK, RUNBOOK, article("exam", 2)], scope="a-train")
TRAINING = [RUNBOOK.replace("Stop the", "Stop\nthe"), NOTICE, f"{article('exam', 1)}\n\n{prose('more', 130)}"]
OTHER_SCRIPTS = [
    "仓库每天早上八点开门，所有员工必须佩戴安全帽并且在入口处登记自己的姓名和到达时间。",
    "客户如果对商品不满意，可以在收到货物以后联系客服申请退款，我们会尽快处理您的请求。",
    "新的打印机已经安装在三楼的会议室旁边，使用之前请先在电脑上更新最新的驱动程序。",
    "今年的年会将在海边的酒店举行，欢迎大家带上家人一起参加晚宴和各种有趣的抽奖活动。",
    "为了保护公司的数据安全，请定期修改密码，并且在离开座位的时候锁定您的电脑屏幕。",
    "يفتح المستودع أبوابه كل صباح وعلى جميع العاملين ارتداء الخوذة والتسجيل عند المدخل",
    "يمكن للعميل طلب استرداد المبلغ بعد استلام البضاعة عن طريق التواصل مع فريق الدعم",
    "تم تركيب الطابعة الجديدة في الطابق الثالث بجانب غرفة الاجتماعات الكبيرة هذا الأسبوع",
    "سيقام الحفل السنوي في فندق على شاطئ البحر ونرحب بحضور العائلات لتناول العشاء معنا",
    "لحماية بيانات الشركة يرجى تغيير كلمة المرور بانتظام وقفل الشاشة عند مغادرة المكتب",
]


def exported(page):
    text = page.replace("# ", "").replace("[the map](", "the map (").replace("zone=4", "zone=4&utm_source=pdf")
    lines = [line for paragraph in text.split("\n\n") for line in [*textwrap.wrap(paragraph, 60), ""]]
    for number, place in enumerate(range(15, len(lines), 16), 1):
        lines.insert(place, f"Page {number} of 4")
    return "\n".join(lines)


def titled(prefix, texts, titles):
    return [row | {"title": title} for row, title in zip(documents(prefix, texts), titles, strict=True)]


def mixed_corpus():
    tickets = [f"{prose(f'ticket {n}')}\nStatus: {['approved', 'rejected'][n % 2]}" for n in range(12)]
    long_start = prose("long", 300)
    return [
        *documents("footer", [f"{prose(f'footer {n}', 10)}\n{FOOTER}" for n in range(200)]),
        *documents("mirrored", [f"{prose('mirror', 20)}\n{prose('mirror 2', 20)}" + " " * n for n in range(12)]),
        *documents("others", [prose(f"other {n}") for n in range(18)], family="mirrored"),
        *documents("prefix", [f"{article('prefix', 5)}\n\n{ending}" for ending in ENDINGS]),
        *documents("notice", [NOTICE, *(NOTICE.replace(*change) for change in NOTICES.values())]),
        *documents("runbook", [RUNBOOK, *(RUNBOOK.replace(*change) for change in FORKS.values())]),
        *documents("tickets", [*tickets, tickets[0].replace("approved", "rejected")]),
        *documents("twice", [f"{SHARED_PARAGRAPH}\n\n{prose('between', 130)}\n\n{SHARED_PARAGRAPH}"]),
        *documents("once", [f"{prose('before', 130)}\n\n{SHARED_PARAGRAPH}"]),
        *documents("export", [PAGE, exported(PAGE)]),
        *documents("topped", [article("topped", 3), f"{prose('new top', 130)}\n\n{article('topped', 3)}"]),
        *documents("shuffled", [article("order", 2), "\n\n".join(reversed(article("order", 2).split("\n\n")))]),
        *documents("scripts", [*OTHER_SCRIPTS, OTHER_SCRIPTS[0].replace("，", ", ").replace("。", " !")]),
        *documents("wordless", ["", " ", "🎉🎉", "🔥🔥", "?!", "...", "..."]),
        *documents("pets", ["cat", "dog", "cat"]),
        *documents("north", [prose("scoped")] * 6, scope="north"),
        *documents("south", [prose("scoped")] * 6, scope="south"),
        *documents("rewrite", [LEAVE, LEAVE_REWRITTEN]),
        *documents("a-train", TRAINING, priority=9),
        *documents("banner", [*(f"WITHDRAWN\n{prose(f'banner {n}', 80)}" for n in range(8)), prose("banner 0", 80)]),
        *documents("label", [*(f"{prose(f'label {n}', 80)}\nHas gluten." for n in range(8)), prose("label 0", 80)]),
        *documents("pictures", [f"{prose('pictures', 80)} ![chart](unread:{n})" for n in (1, 2)]),
        *documents(
            "recut", [f"{prose('cut', 130)}{a}Not{b}{prose('on', 130)}" for a, b in ((" ", "\n\n"), ("\n\n", " "))]
        ),
        *titled("models", [prose("steps")] * 5, ["Pump P4", "Pump P6", "Copy of Pump P6", "pump p4 (1)", "scan.pdf"]),
        *titled("signs", [prose("signs")] * 4, ["Store at -20 C", "Store at 20 C", "Store CO", "Store Co"]),
        *titled("marks", [prose("marks")] * 4, ["Give O- at 2-5 kg", "Give O at 2-5 kg", "Give O at 2.5 kg", "Give O"]),
        *titled("nameless", [prose("nameless")] * 3, [None, "Valve V1", "Valve V2"]),
        *titled("drugs", [f"{prose(n, 130)}\n\n{prose('storage', 130)}" for n in ("x", "y")], ["Heparin", "Digoxin"]),
        *titled("stand-in", ["No summary was given."] * 3 + [""] * 2, ["Owls", "Bats", "Bats", "Newts", "Newts"]),
        *documents("typo", [f"{prose('typo')} We {spelling} it." for spelling in ("receive", "recieve")]),
        *documents("dated", [f"{prose('dated')} Due on {day}." for day in ("3 June 2025", "2025-06-03")]),
        *[{"doc_id": f"chat/{n}", "batch_id": "room", "ordinal": n, "text": prose("chat")} for n in (1, 2)],
        *[{"doc_id": "parts/0", "ordinal": n, "text": prose(f"part {n}", 130)} for n in (2, 1)],
        {"doc_id": "parts/1", "text": f"{prose('part 1', 130)}\n\n{prose('part 2', 130)}"},
        *[{"doc_id": f"own/{n}", "chunk_id": f"00{n}", "text": f"{long_start} {prose(n, 300)}"} for n in range(2)],
    ]


class TestWithAThreshold:
    @pytest.fixture(scope="class")
    @classmethod
    def built(cls, tmp_path_factory):
        # Word salad is alike to the model, so the cases that are written in it get a scope each.
        cls.corpus = [{"scope": row.get("family", "none").replace("once", "twice")} | row for row in mixed_corpus()]
        line = CommandLine(tmp_path_factory.mktemp("mixed"))
        cls.options = ("--threshold", "0.9", "--reference", line.write(EXAM, "test.jsonl"))
        return line.run(cls.corpus, *cls.options)

    def test_a_long_footer_merges_nothing(self, built):
        assert len(built.kept("footer/")) == 200

    def test_a_mirrored_page_is_not_boilerplate(self, built):
        assert built.rows("select * from boilerplate_lines where family = 'mirrored'") == []
        assert built.kept("mirrored/") == {"mirrored/0"}

    def test_a_shared_opening_groups_chunks_and_keeps_both_documents(self, built):
        assert built.kept("prefix/") == {"prefix/0", "prefix/1"}
        assert built.value("select count(distinct group_id) from groups where chunk_id like 'prefix/%'") == 5
        assert built.column("select relation from document_overlap where a_doc_id = 'prefix/0'") == ["partial overlap"]

    @pytest.mark.parametrize("number", range(len(NOTICES)), ids=list(NOTICES))
    def test_another_figure_is_kept_and_quoted(self, built, number):
        assert len(built.kept("notice/")) == 4
        reason = built.value(
            "select reason from pair_decisions where a_chunk like 'notice/0#%' and b_chunk like ?",
            f"notice/{number + 1}#%",
        )
        assert reason.startswith("figures_differ")
        assert all(value in reason for value in list(NOTICES.values())[number])

    def test_forks_of_a_runbook_are_kept(self, built):
        assert len(built.kept("runbook/")) == len(FORKS) + 1
        assert built.value("select count(*) from kept_chunks where doc_id like 'runbook/%'") == len(FORKS) + 1

    def test_every_objecting_rule_is_listed(self, built):
        rules = built.column(
            "select rule from excluded_pairs where a_chunk like 'runbook/0#%' and b_chunk like 'runbook/3#%'"
        )
        assert sorted(rules) == ["negation_differs", "small_edit"]

    def test_a_status_line_counts_though_it_is_boilerplate(self, built):
        assert "Status: rejected" in built.column("select line from boilerplate_lines where family = 'tickets'")
        assert {"tickets/0", "tickets/12"} <= built.kept()

    def test_a_repeated_paragraph_joins_one_group_once(self, built):
        grouped = built.column(
            "select doc_id from groups inner join chunks using (chunk_id) where text = ?", SHARED_PARAGRAPH
        )
        assert sorted(grouped) == ["once/0", "twice/0"]

    @pytest.mark.parametrize("family", ["export", "dated", "parts"])
    def test_harmless_differences_need_no_threshold(self, built, family):
        assert built.kept(f"{family}/") == {f"{family}/0"}
        assert built.value("select rung from merge_log where dropped_id = ?", f"{family}/1") in ("lexical", "exact")

    def test_a_merge_names_the_excuses_that_it_rests_on(self, built):
        used = built.value("select excuses from merge_explanations where dropped_id = 'export/1'")
        assert {"page_furniture", "link_target", "markup"} <= {each["excuse"] for each in used}

    @pytest.mark.parametrize(("family", "line"), [("banner", "WITHDRAWN"), ("label", "Has gluten.")])
    def test_a_line_is_not_harmless_for_being_common(self, built, family, line):
        assert line in built.column("select line from boilerplate_lines where family = ?", family)
        assert len(built.kept(f"{family}/")) == 9
        causes = built.column("select exact_cause from judged_differences where a_chunk = ?", f"{family}/0#whole")
        assert causes == [f'only one side has "{line}"']

    def test_what_was_not_read_keeps_a_pair_apart(self, built):
        assert len(built.kept("pictures/")) == 2
        pair = "a_doc_id = 'pictures/0' and b_doc_id = 'pictures/1'"
        assert "unread_differs" in built.value(f"select reason from document_decisions where {pair}")

    def test_a_word_that_falls_into_the_next_chunk_is_no_difference(self, built):
        assert built.value("select count(distinct text) from chunks where doc_id like 'recut/%'") == 4
        assert built.kept("recut/") == {"recut/0"}

    def test_titles_that_name_different_things_keep_one_body_twice(self, built):
        assert built.kept("models/") == {"models/0", "models/1"}
        assert len(built.kept("nameless/")) == 2
        assert len(built.kept("signs/")) == len(built.kept("marks/")) == 4

    def test_a_shared_section_stays_in_each_of_its_pages(self, built):
        assert built.value("select count(*) from kept_chunks where doc_id like 'drugs/%'") == 4

    def test_stand_in_texts_are_kept_and_counted(self, built):
        assert len(built.kept("stand-in/")) == 5
        assert "as a placeholder does: 3" in built.out

    def test_a_kept_item_lists_the_documents_that_it_stands_for(self, built):
        listed = "select doc_id from also_in where level = ? and kept_id like ? order by all"
        assert built.column(listed, "document", "models/0") == ["models/3", "models/4"]
        assert built.column(listed, "chunk", "models/1#%") == ["models/2"]
        assert built.column(listed, "chunk", "prefix/0#%") == ["prefix/1"] * 5

    def test_a_new_paragraph_survives_and_the_rest_matches(self, built):
        assert built.column("select text from kept_chunks where doc_id = 'topped/1'") == [prose("new top", 130)]
        assert built.value("select relation from document_overlap where a_doc_id = 'topped/0'") == "a is contained in b"

    def test_the_same_chunks_in_another_order_are_another_document(self, built):
        assert len(built.kept("shuffled/")) == 2

    def test_scripts_that_the_model_cannot_read(self, built):
        assert built.kept("scripts/") == {f"scripts/{n}" for n in range(10)}
        assert "cannot read Arabic" in built.out

    def test_wordless_texts_merge_only_when_identical(self, built):
        assert built.kept("wordless/") == {f"wordless/{n}" for n in range(6)}
        assert "4 rows with no text" in built.out
        assert "signs but no words: 5" in built.out

    def test_short_identical_documents_merge(self, built):
        assert built.kept("pets/") == {"pets/0", "pets/1"}

    def test_each_scope_keeps_a_copy(self, built):
        assert built.kept("north/") | built.kept("south/") == {"north/0", "south/0"}
        assert "other_scope" in built.column("select rule from excluded_pairs where a_chunk like 'north/%'")

    def test_a_rewrite_merges_at_the_pinned_threshold(self, built):
        entry = built.rows("select rung, threshold, canonical_id from merge_log where dropped_id = 'rewrite/1'")
        assert entry == [{"rung": "semantic", "threshold": 0.9, "canonical_id": "rewrite/0"}]

    def test_the_reference_loses_nothing_and_is_not_exported(self, built):
        assert built.kept("test/") == {"test/0", "test/1", "test/2"}
        keepers = built.column("select canonical_doc_id from dropped where doc_id like 'a-train/%'")
        assert set(keepers) == {"test/0", "test/2"}
        ids = [json.loads(line)["doc_id"] for line in (built.root / "kept_documents.jsonl").read_bytes().splitlines()]
        assert [each for each in ids if each.startswith(("a-train/", "test/"))] == ["a-train/1", "a-train/2"]

    def test_neighbours_in_a_stream_are_kept(self, built):
        assert built.kept("chat/") == {"chat/1", "chat/2"}

    def test_own_chunks_keep_their_ids_and_are_read_to_the_end(self, built):
        assert built.column("select chunk_id from kept_chunks where doc_id like 'own/%' order by 1") == ["000", "001"]

    def test_every_candidate_has_a_decision_and_a_reason(self, built):
        undecided = built.rows(
            "select * from candidate_pairs left join pair_decisions using (a_chunk, b_chunk) "
            "where coalesce(reason, '') = ''"
        )
        assert undecided == []
        assert set(built.column("select rung from candidate_pairs")) == {"exact", "lexical", "semantic"}

    def test_row_order_and_threads_change_nothing(self, built, neardup):
        shuffled = random.Random(1).sample(self.corpus, len(self.corpus))
        shutil.copytree(built.root / "cache/vectors", neardup.root / "cache/vectors")
        again = neardup.run(shuffled, *self.options, "--set", "threads=3")
        tables = (
            "chunks candidate_pairs residual_scores excluded_pairs band_stats cutoff_tradeoffs pair_decisions groups"
        )
        for table in [*tables.split(), "document_groups", "kept_chunks", "review_queue", "merge_log", "label_sample"]:
            columns = ", ".join(sorted(built.column(f"select column_name from (describe {table})")))
            query = f"select {columns} from {table} order by all"
            assert again.rows(query) == built.rows(query), table


def chain():
    """Twenty texts, each four words away from the last."""
    text, links = words("chain", 80), []
    for step in range(20):
        text[4 * step : 4 * step + 4] = words(f"step {step}", 4)
        links.append(" ".join(text))
    return links


class TestWithoutSmallEdit:
    @pytest.fixture(scope="class")
    @classmethod
    def line(cls, tmp_path_factory):
        return CommandLine(tmp_path_factory.mktemp("loose"))

    @pytest.fixture(scope="class", params=["complete", "representative", "split"])
    @classmethod
    def built(cls, request, line):
        corpus = [
            *documents("chain", chain(), scope="chain"),
            *documents("notice", [NOTICE, *(NOTICE.replace(*change) for change in NOTICES.values())]),
            *documents("crowd", [f"{LEAVE} {word}" for word in sorted(set(words("crowd", 400)))[:70]]),
            *documents("rewrite", [LEAVE_REWRITTEN]),
        ]
        skipped = ["--skip-rule", "small_edit", "--skip-rule", "figures_differ"]
        return line.run(
            corpus, "--threshold", "0.85", *skipped, "--set", f"linkage={request.param}", "--set", "split_floor=0.9"
        )

    def test_a_chain_is_not_one_group(self, built):
        groups = {row["doc_id"]: row["group_id"] for row in built.rows("select * from document_groups")}
        assert groups.get("chain/0", "first") != groups.get("chain/19", "last")
        assert 2 <= len(built.kept("chain/")) < 20
        assert built.column("select is_chain from components where size = 20") == [True]

    def test_each_dropped_chunk_matches_its_own_keeper(self, built):
        decisions = built.column("""
            select decision from dropped left join pair_decisions
            on a_chunk = least(dropped_id, canonical_id) and b_chunk = greatest(dropped_id, canonical_id)
            where level = 'chunk' and canonical_id is not null
        """)
        assert set(decisions) == {"merge"}

    def test_the_linkage_holds_for_every_two_members(self, built):
        pairs = built.rows("""
            select decision, score
            from groups as a inner join groups as b on a.group_id = b.group_id and a.chunk_id < b.chunk_id
            inner join chunks as a_side on a.chunk_id = a_side.chunk_id
            inner join chunks as b_side on b.chunk_id = b_side.chunk_id
            left join pair_decisions on a_chunk = a.chunk_id and b_chunk = b.chunk_id
            """)
        assert pairs
        linkage = built.value("select linkage from settings")
        assert linkage != "complete" or all(pair["decision"] == "merge" for pair in pairs)
        assert linkage != "split" or all(pair["score"] >= 0.9 for pair in pairs)

    def test_notices_merge_with_their_rules_off(self, built):
        assert built.kept("notice/") == {"notice/0"}

    def test_an_oversized_group_goes_to_review_and_its_rewrite_is_found(self, built):
        assert len(built.kept("crowd/")) == 70
        assert built.value("select count(*) from candidate_pairs where b_chunk like 'rewrite/%'") > 0
        assert built.value("select count(*) from review_queue where reason like '%max_group_size%'") > 0
        assert built.value("select max(pairs_left_out) from review_queue") > 0

    def test_percolation_shrinks_with_the_cutoff(self, built):
        sizes = [row["largest_before_rules"] for row in built.report_data()["charts"]["components"]]
        assert sizes == sorted(sizes, reverse=True)
        assert sizes[0] >= 71


class TestEdges:
    def test_no_rows_then_one(self, neardup):
        for count in (0, 1):
            built = neardup.run(documents("doc", [LEAVE] * count), "--threshold", "1")
            assert len(built.kept()) == count
            assert len((built.root / "kept_documents.jsonl").read_text().splitlines()) == count
            assert built.rows("select * from candidate_pairs") == []

    def test_copies_cost_pairs_linearly(self, neardup):
        built = neardup.run(documents("copy", [article("copy", 2)] * 5000))
        assert built.kept() == {"copy/0"}
        assert built.value("select count(*) from candidate_pairs") <= 4 * 5000
        assert built.value("select texts_embedded from runs") == 2

    def test_own_vectors(self, neardup):
        vectors = [[1, 0, 0], [0.99, 0.05, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0], ["NaN", 1, 1], ["NaN", 1, 1]]
        rows = [
            {"chunk_id": f"c{n}", "text": prose(n), "embedding": [float(value) for value in vector]}
            for n, vector in enumerate(vectors)
        ]
        rows.append({"chunk_id": "none", "text": prose("none"), "embedding": None})
        assert "vector_model" in neardup.run(rows, status=2).err
        options = ("--threshold", "0.95", "--set", "vector_model=mine")
        built = neardup.run(rows, *options)
        assert built.rows("select dropped_id, model from merge_log") == [{"dropped_id": "c1", "model": "mine"}]
        assert "zero, NaN or missing vector: 5" in built.out
        assert built.value("select texts_embedded from runs") == 0

        rows[1]["embedding"] = [0.0, 0.0, 1.0]
        assert len(neardup.run(rows, *options).kept()) == len(rows)

    def test_overlap_and_stripped_boilerplate(self, neardup):
        tickets = [f"{prose(n, 100)}\nStatus: {['approved', 'rejected'][n % 2]}" for n in range(12)]
        options = ["--quick", "--set", "strip_boilerplate=true", "--set", "overlap=11", "--set", "chunk_tokens=80"]
        built = neardup.run(documents("ticket", [*tickets, tickets[0].replace("approved", "rejected")]), *options)
        first, second = built.column("select text from chunks where doc_id = 'ticket/0' order by ordinal")[:2]
        assert second[:30] in first
        assert built.rows("select * from chunks where text like '%Status%' or token_count > 80") == []
        assert len(built.kept()) == 13


def test_pairs_of_numbered_ids_are_not_taken_for_each_other(neardup):
    """DuckDB's `hash` gives the ids of these two pairs one value."""
    first, second = "Restart the gateway, and wait for its light.", "The car park is closed on Monday."
    texts = {130460: first, 130461: first, 130980: second, 130981: second}
    built = neardup.run([{"doc_id": f"d{number:08}", "text": text} for number, text in texts.items()], "--quick")
    assert built.kept() == {"d00130460", "d00130980"}
    assert built.value("select count(distinct pair_id) from verdicts where level = 'document'") == 2
