"""What each definition merges without labels, and that the advice about the others is true."""

import json
import re

import pytest

from neardup import project
from neardup_udfs import definitions, labels
from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError
from neardup_udfs.labels.store import LABELS, open_store
from pipeline import CHECKOUT, CommandLine
from writing import article, prose

EXAMPLE = CHECKOUT / "examples/definitions"
STEPS = [prose(f"step {number}", 20) for number in range(6)]
QUOTED = prose("quoted", 60)
CASES = [
    {"doc_id": "gap/old", "text": "\n".join(STEPS), "created_at": "2020-01-01"},
    {"doc_id": "gap/new", "text": "\n".join(STEPS[:3] + STEPS[4:]), "created_at": "2024-01-01"},
    {"doc_id": "several/a", "text": QUOTED},
    {"doc_id": "several/b", "text": f"{article('b', 2)}\n\n{QUOTED}"},
    {"doc_id": "several/c", "text": f"{QUOTED}\n\n{article('c', 2)}"},
    {"doc_id": "ranked/excerpt", "text": prose("ranked", 60), "priority": 9},
    {"doc_id": "ranked/full", "text": f"{prose('ranked', 60)}\n\n{article('ranked', 1)}"},
    {"doc_id": "negated/excerpt", "text": prose("negated", 60).lower()},
    {"doc_id": "negated/full", "text": f"{article('negated', 1)} Never {prose('negated', 60).lower()}"},
    {"doc_id": "last/old", "title": "Steps", "text": prose("last", 100), "created_at": "2020-01-01"},
    {"doc_id": "last/new", "title": "Steps", "text": prose("last", 70), "created_at": "2024-01-01"},
    {"doc_id": "figure/cut", "text": f"{prose('figure', 50)} The dose is 2"},
    {"doc_id": "figure/full", "text": f"{prose('figure', 50)} The dose is 25 mg. {prose('dose', 30)}"},
    {"doc_id": "advert/nurse", "text": f"We are hiring a nurse in Glasgow. {prose('advert', 80)}"},
    {"doc_id": "advert/welder", "text": f"We are hiring a welder in Cardiff. {prose('advert', 80)}"},
    {"doc_id": "myth/claim", "text": prose("myth", 40)},
    {"doc_id": "myth/check", "text": f"{article('myth', 1)} {prose('myth', 40)} This is not true. {article('so', 1)}"},
    {"doc_id": "cited/words", "text": prose("cited", 40)},
    {"doc_id": "cited/report", "text": f"{article('cited', 1)} “{prose('cited', 40)}” {article('reply', 1)}"},
    *(
        {"doc_id": f"ticket/{number}", "title": "Ticket", "text": f"{prose('form', 90)} {prose(number, 10)}"}
        for number in range(3)
    ),
    *(
        {"doc_id": f"update/{number}", "title": "App news", "text": f"{prose('app', 60)} We {change}."}
        for number, change in enumerate(["removed photo sharing", "restored photo sharing", "mended the maps"])
    ),
    {"doc_id": "verdict/a", "title": "Verdict", "text": f"He was found guilty. {prose('trial', 60)}"},
    {"doc_id": "verdict/b", "title": "Verdict", "text": f"He was found not guilty. {prose('trial', 60)}"},
    {"doc_id": "untitled/old", "text": prose("untitled", 100), "created_at": "2020-01-01"},
    {"doc_id": "untitled/new", "text": prose("untitled", 70), "created_at": "2024-01-01"},
    {"doc_id": "former/rule", "text": prose("former", 40)},
    {"doc_id": "former/notice", "text": f"{article('former', 1)} The old rule ran as follows. {prose('former', 40)}"},
    {"doc_id": "modem/bits", "text": "Modem 100 Mb/s"},
    {"doc_id": "modem/bytes", "text": "Modem 100 MB/s"},
    {"doc_id": "kettle/a", "text": "Acme kettle TWK7203 silver"},
    {"doc_id": "kettle/b", "text": "acme kettle twk7203, silver"},
    {"doc_id": "scoped/excerpt", "text": prose("scoped", 60), "scope": "one"},
    {"doc_id": "scoped/full", "text": f"{prose('scoped', 60)}\n\n{article('scoped', 1)}", "scope": "two"},
]


def pair(name, a, b, title=None):
    """Two texts in which `{}` stands for 60 words of their own, and `{long}` for 260."""
    fills = (text.format(prose(name, 60), long=article(name, 2)) for text in (a, b))
    return [{"doc_id": f"{name}/{side}", "text": text, "title": title} for side, text in zip("ab", fills, strict=True)]


REST = prose("rest", 30)
APART = {
    "nothing_new": {
        "list": ("Do not:\n\n- clear the queue\n- {}\n\n" + REST, "- {}"),
        "heading": (f"{REST}\n\n## What not to do\n\n{prose('first', 30)}\n\n{{}}", "{}"),
        "fraction": (REST + " 0.5 mg is the most. {}", "5 mg is the most. {}"),
        "sign": ("{} Use group O- and rest. " + REST, "{} Use group O"),
        "condition": ("{} Der Bauherr haftet nicht. " + REST, "{} Der Bauherr haftet"),
        "rating": ("{} It is rated BBB- now.", "{} It is rated BBB now."),
        "remark": ("{}\n\nJust kidding! " + REST, "{}"),
        "million": ("{} The fine is five million pounds. " + REST, "{} The fine is five"),
        "branch": (f"{REST}\n\n## Leeds office\n\n{{}}\n\n## York office\n\n{prose('york', 30)}", "{}"),
        "flood": (f"{REST}\n\n## In a flood\n\n{{}}", "{}"),
        "consent": ("{} This is permitted solely with written consent from the director. " + REST, "{}"),
        "earlier": (f"{REST}\n\n## Frühere Regelung\n\n{{}}", "{}"),
        "cattle": ("{} The water is safe for our cattle but never for people. " + REST, "{} The water is safe"),
        "imagined": (REST + " Imagine a depot where things are done differently. {}", "{}"),
        "introduced": (REST + "\n\nThis is how we used to do it. {} Today the engineer does it.", "{}"),
        "engineers": (REST + "\n\nThe next paragraph is for certified engineers.\n\n{}", "{}"),
        "far": ("{}\n\n{long}\n\nThe story was a hoax.", "{}"),
    },
    "same_story": {
        "headline": ("Mayor found guilty\n{long}", "Mayor found guilty of fraud\n{long}"),
        "currency": ("{long} Pay $450 now.", "{long} Pay £450 now.", "Bill"),
        "lease": ("{long} The rent is 900.", "{long} The rent is 750. Pets are welcome.", "Lease"),
        "decision": ("{long} Ansökan har beviljats.", "{long} Ansökan har inte beviljats.", "Beslut"),
        "ticked": ("{long} [x] yes [ ] no", "{long} [ ] yes [x] no", "Form"),
        "sequel": ("{}", "{} The driver has since died.", "Bridge crash"),
        "clauses": (
            "{long} Fares are paid. Meals are free. Rooms are kept.",
            "{long} Fares are paid by the guest. Meals are free for infants. Rooms are kept until noon.",
            "Terms",
        ),
        "proviso": ("{long} {}", "{long} Clause four does not apply. {}", "Contract"),
        "debunked": ("{long} {}", "{long} The council calls all this a hoax. {}", "Pool to close"),
        "padded": (
            "Eastwick voted. {long} {} It is agreed.",
            "Northam voted. Many came. {long} Tea was served. {} It is agreed. Parking is free.",
            "Council vote",
        ),
        "antonym": ("They approved it. {long} {}", "They rejected it. {long} Many came. {} Tea was served.", "Plan"),
        "almost": ("They approved it. {long} {}", "They almost approved it. {long} Many came. {}", "Road plan"),
        "retraction": ("{long}", "We have retracted this story.\n\n{long}", "Site story"),
    },
    "same_thing": {
        "factorial": ("How many zeros does 100! have", "How many zeros does 100 have"),
        "option": ("what does git branch -d do", "What does git branch -D do?"),
        "operator": ("What does the ?. operator do?", "What does the ?? operator do?"),
        "comma": ("No, refund received, thanks", "no refund received thanks"),
        "items": ("Box with milk, chocolate, fruit, cake and tea", "Box with milk chocolate fruit cake and tea"),
        "country": ("Contact us office hours", "Contact US office hours"),
        "hyphen": ("Little-used car for sale in town", "Little used car for sale in town"),
        "polish": ("Polish remover for oak tables", "polish remover for oak tables"),
        "asked": ("The harbour plan was approved?", "The harbour plan was approved"),
        "shipped": ("Ask the clerk, who will know. Order shipped?", "Ask the clerk, who will know. Order shipped"),
        "unit": ("Green laser 5 mW", "GREEN LASER 5 MW"),
    },
}
ALIKE = {
    "nothing_new": {"severed": ("{} The canteen serves hot food until noon. " + REST, "{} The canteen serves hot fo")},
    "same_story": {"longer": ("Site opens\n{long}\n\nMore follows on Friday.", "SITE OPENS\n\n" + "{long}")},
    "same_thing": {
        "table": ("Oak Table, Round, Natural 90cm", "oak table round natural 90 cm"),
        "question": ("Where is the long-stay car park?", "where is the long stay car park"),
    },
}
PAIRS = [
    row for cases in (*APART.values(), *ALIKE.values()) for name, texts in cases.items() for row in pair(name, *texts)
]
INVOICES = [
    {"doc_id": f"invoice/{number}", "title": "Invoice", "text": f"{prose('terms', 120)} Pay {number + 100} pounds."}
    for number in range(12)
]


def shown_in_the_example():
    """For each definition, the documents that the example's table says are dropped."""
    rows = [re.findall(r"`?([^|`]+?)`? \|", line[2:]) for line in (EXAMPLE / "README.md").read_text().splitlines()]
    header, *body = [[cell.strip() for cell in row] for row in rows if len(row) == 6]
    return {name: {row[0] for row in body if row[at] == "dropped"} for at, name in enumerate(header) if at > 1}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    example = list(map(json.loads, (EXAMPLE / "corpus.jsonl").read_text(encoding="utf-8").splitlines()))
    return {
        name: CommandLine(tmp_path_factory.mktemp(name)).run(
            example + CASES + PAIRS + INVOICES, "--quick", "--definition", name
        )
        for name in ("nothing_new", "same_story", "same_thing")
    }


def dropped(built):
    rows = built.rows("select item_id, canonical_id from item_fates where level = 'document' and fate = 'dropped'")
    return {row["item_id"]: row["canonical_id"] for row in rows}


def test_each_definition_drops_what_the_example_says(builds):
    shown = shown_in_the_example()
    assert list(shown) == list(definitions.BUILT_IN)
    cases = {row["doc_id"] for row in CASES + PAIRS}
    for name, built in builds.items():
        assert dropped(built).keys() - cases == shown[name], name


def test_an_excerpt_gives_way_to_one_fuller_text_and_never_the_reverse(builds):
    built = builds["nothing_new"]
    gone = {doc_id: keeper for doc_id, keeper in dropped(built).items() if doc_id in {row["doc_id"] for row in CASES}}
    assert gone in ({"several/a": "several/b"}, {"several/a": "several/c"})
    assert built.column("select keeper_id from refusals where refusal = 'direction'") == ["ranked/excerpt"]
    explained = built.rows("from merge_explanations where level = 'document' and dropped_id = 'cards/placing'")
    assert [row["keeper_reason"] for row in explained] == ["it is the fuller text"]


@pytest.mark.parametrize(
    ("prefix", "words"),
    [
        ("gap", "middle"),
        ("policy", "banner"),
        ("negated", "governs"),
        ("last", "newer"),
        ("figure", "goes on"),
        ("myth", "dispute"),
        ("cited", "quotes"),
        ("former", "governs"),
        ("untitled", "newer"),
    ],
)
def test_a_doubtful_excerpt_goes_to_review(builds, prefix, words):
    sql = "select reason from document_decisions where decision = 'review' and starts_with(a_doc_id, ?)"
    assert words in builds["nothing_new"].value(sql + " and starts_with(b_doc_id, ?)", prefix, prefix)


def test_two_uses_of_a_template_are_no_versions_and_a_comma_makes_no_other_product(builds):
    assert len(builds["same_story"].kept("advert/")) == 2
    held = builds["same_story"].column("select reason from document_decisions where starts_with(a_doc_id, 'ticket/')")
    assert held == ["they have one title, but look like two uses of one template"] * 3
    assert builds["same_thing"].kept("kettle/") == {"kettle/a"}


@pytest.mark.parametrize(
    ("name", "prefix", "count"),
    [("same_story", "update/", 3), ("same_story", "verdict/", 2), ("same_thing", "modem/", 2)],
)
def test_a_few_words_or_a_capital_keep_short_texts_apart(builds, name, prefix, count):
    assert len(builds[name].kept(prefix)) == count


@pytest.mark.parametrize("name", APART)
def test_what_says_something_else_goes_to_review_and_a_copy_merges(builds, name):
    held = builds[name].column(
        "select split_part(a_doc_id, '/', 1) from document_decisions "
        "where decision = 'review' and split_part(a_doc_id, '/', 1) = split_part(b_doc_id, '/', 1)"
    )
    assert APART[name].keys() <= set(held)
    kept = {case: len(builds[name].kept(f"{case}/")) for case in APART[name] | ALIKE[name]}
    assert kept == dict.fromkeys(APART[name], 2) | dict.fromkeys(ALIKE[name], 1)


def test_the_advice_counts_what_another_definition_then_drops(builds):
    before = builds["same_thing"]
    advice = {row["definition"]: row["more_dropped"] for row in before.rows("from definition_advice")}
    more = {name: len(dropped(built).keys() - dropped(before).keys()) for name, built in builds.items()}
    assert (advice["same_facts"], advice["nothing_new"]) == (0, more["nothing_new"])
    assert advice["same_story"] == more["same_story"]
    assert f"same_story about {more['same_story']}" in before.out
    assert builds["same_story"].value("select more_dropped from definition_advice where definition = 'same_thing'") == 4


def applied(name, **given):
    values = settings.validate(project.defaults() | {"workspace": "here", "definition": str(name)} | given)
    return definitions.apply(values, given)


def test_a_setting_that_the_user_gives_outranks_the_definition():
    assert applied("same_thing")["linkage"] == "representative"
    assert applied("same_thing", linkage="complete")["linkage"] == "complete"


def test_a_definition_of_ones_own_extends_a_built_in_one(tmp_path):
    path = tmp_path / "same_ticket.yml"
    path.write_text("extends: same_thing\nquestion: One fault?\nsettings: {min_tokens: 4, skip_rules: [too_short]}\n")
    values = applied(path, skip_rules=["other_scope"])
    assert (values["definition_name"], values["question"]) == ("same_ticket", "One fault?")
    assert (values["min_tokens"], values["linkage"]) == (4, "representative")
    assert values["skip_rules"] == ["other_scope", "too_short"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("own.yml", None, "Choose same_facts, nothing_new"),
        ("same_story.yml", "question: x", "needs another name"),
        ("own.yml", "- a list", "must be a YAML mapping"),
        ("own.yml", "question: [", "cannot be read"),
        ("own.yml", "extends: other", "can extend only"),
        ("own.yml", "qestion: x", "qestion"),
        ("own.yml", "settings: {model: x}", "cannot set model"),
        ("own.yml", "settings: {linkage: loose}", "one of complete"),
        ("own.yml", "wording_vetoes: [nothing]", "names no rule"),
        ("own.yml", "also_merges: [excerpts]", "keeper_order"),
    ],
)
def test_a_bad_definition_is_refused_with_its_cause(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        applied(tmp_path / name)


@pytest.mark.parametrize("stratum", ["", "same_story.d0123abcd-0123ab"])
def test_a_label_counts_only_under_the_definition_that_it_answered(tmp_path, stratum):
    file = tmp_path / "labels.csv"
    file.write_text(f"a_text,b_text,stratum,is_duplicate\none,two,{stratum},yes\n")
    story, facts = labels.Answers(tmp_path, "same_story"), labels.Answers(tmp_path, "same_facts")
    labels.import_labels([file], story)
    assert "answer the question of same_story" in labels.import_labels([file], facts)[0]
    for answers, count in ((story, 1), (facts, 0)):
        with open_store(answers) as store:
            assert len(store.current(LABELS)) == count
