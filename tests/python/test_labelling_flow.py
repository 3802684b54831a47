"""Labelling from the page to the tables: one workspace, one browser, and rebuilds that the page starts."""

import re

from playwright.sync_api import expect

from browser import answer, chromium, rebuild, sitting
from pipeline import Built
from writing import words

PRODUCTS = 24
CODE = re.compile(r"KX-\d+B")


def listings(number):
    """One product as two shops list it, with its code at the start in one and at the end in the other."""
    name, code = words(f"product {number}", 14), f"KX-{100 + 7 * number}B"
    texts = [" ".join([code, *name[:11]]), " ".join([*name[:4], *name[6:], code])]
    return [{"doc_id": f"{shop}/{number}", "text": text} for shop, text in zip("ab", texts, strict=True)]


def on_screen(page):
    return tuple(page.locator("#texts .text").all_text_contents())


def label(page, key, given):
    """Say no to pairs of two products, answer the first pair of one product, and give its texts."""
    while True:
        texts = on_screen(page)
        is_one_product = len({CODE.search(text)[0] for text in texts}) == 1
        if is_one_product:
            only_differences_are_marked(page)
        given[texts] = key if is_one_product else "n"
        answer(page, given[texts])
        if is_one_product:
            return texts


def progress(page):
    """The pairs answered, and those of them that are a step toward a threshold."""
    return [int(count) for count in re.findall(r"(\d+) of \d+", page.locator("#progress-text").text_content())]


def standing(built, labeller):
    rows = built.rows("from answers where kind = 'label' and labeller = ?", labeller)
    keys = {"duplicate": "y", "distinct": "n", "unsure": "u"}
    return {(row["a_text"], row["b_text"]): keys[row["verdict"]] for row in rows}


def only_differences_are_marked(page):
    marks = page.locator("#texts mark").all_text_contents()
    assert marks
    assert not [mark for mark in marks if "KX" in mark]


def a_rebuild_leaves_the_pair_on_screen_and_undo_reaches_back_over_it(page, given):
    """Gives the pair that was answered last, which ends up labelled no."""
    last, shown, before = label(page, "y", given), on_screen(page), progress(page)
    rebuild(page)
    assert (on_screen(page), progress(page)) == (shown, before)
    answer(page, "n")
    for _ in range(2):
        expect(page.locator("#undo")).to_be_enabled()
        answer(page, "z")
    assert on_screen(page) == last
    expect(page.locator("#rebuild .count")).to_have_text("1 new")
    return label(page, "n", given)


def answers_shows_both_sides_and_changes_nothing_unless_told(page, texts):
    page.get_by_role("button", name="Answers").click()
    page.get_by_role("searchbox").fill(" ".join(texts))
    expect(page.locator("#given-list .text")).to_have_text(list(texts))
    page.get_by_role("button", name="Change").click()
    expect(page.locator("#given")).to_have_text("first answered yes.")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#given-list strong")).to_have_text("yes: ")
    page.locator("#given-list").get_by_role("button", name="Withdraw").click()
    expect(page.locator("#found")).to_have_text("None.")


def a_second_opinion_is_blind(page, keys):
    for _ in keys:
        expect(page.locator("#given")).to_be_hidden()
        expect(page.locator('[data-mode="adjudicate"] .count')).to_be_hidden()
        expect(page.locator("#labels")).to_be_hidden()
        answer(page, keys[on_screen(page)])


def a_sentence_of_the_rule_is_reworded(page):
    page.get_by_label("If kappa is too low").fill("Colour is no diference.")
    page.get_by_role("button", name="start a new round").click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("The sentence in the rule").fill("Colour is no difference.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#clarifications bdi")).to_have_text("Colour is no difference.")
    expect(page.locator("#round")).to_contain_text("Round 2")


def test_labels_go_from_the_page_to_the_tables(neardup):
    corpus = [row for number in range(PRODUCTS) for row in listings(number)]
    neardup.run(corpus, "--quick", "--definition", "same_thing", "--set", "merge_labelled=true")
    built, ids, given = Built(neardup.root), {row["text"]: row["doc_id"] for row in corpus}, {}

    def kept_of(*pairs):
        return [len({ids[text] for text in pair} & built.kept()) for pair in pairs]

    with chromium() as browser:
        with sitting(built.root, browser, "first", "sample") as page:
            withdrawn, approved, doubted, unsure_to_second = (label(page, key, given) for key in "yyuy")
            assert progress(page) == [len(given), len(given) - 1]
            refused = a_rebuild_leaves_the_pair_on_screen_and_undo_reaches_back_over_it(page, given)
            assert kept_of(withdrawn, approved, doubted, refused) == [1, 1, 2, 1]

        with sitting(built.root, browser, "first", "sample") as page:
            assert progress(page) == [len(given), len(given) - 1]
            answers_shows_both_sides_and_changes_nothing_unless_told(page, withdrawn)
            del given[withdrawn]

        with sitting(built.root, browser, "second", "sample") as page:
            opinions = {pair: key for pair, key in given.items() if key != "u"} | {unsure_to_second: "u"}
            a_second_opinion_is_blind(page, opinions)
            page.get_by_role("button", name="Disputes").click()
            expect(page.locator("#round")).to_contain_text(f"Round 1: {len(opinions) - 1} pairs")
            a_sentence_of_the_rule_is_reworded(page)
            rebuild(page)

    assert (standing(built, "first"), standing(built, "second")) == (given, opinions)
    assert built.column("select shared_pairs from labeller_agreement") == [len(opinions) - 1]
    sentences = built.rows("select text, round from answers where kind = 'clarification'")
    assert sentences == [{"text": "Colour is no difference.", "round": 2}]
    assert kept_of(withdrawn, approved, doubted, refused) == [2, 1, 2, 2]
