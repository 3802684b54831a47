"""Components, splitting and the choice of keepers, on seeded random graphs."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from neardup_udfs.algorithms import graphs, joining

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
pairs = st.sets(st.sampled_from(list(combinations(range(9), 2))))


@seeded
@given(pairs, pairs, st.booleans(), st.integers(1, 5))
def test_groups_keep_every_promise(accepted, conflicts, is_complete, cap):
    items = {number: graphs.Item(str(number), f"text {number}", f"document {number % 6}") for number in range(9)}
    links = [(items[a].text, items[b].text) for a, b in accepted]
    outcomes = graphs.assign_keepers(
        items, [(a, b, 0.9) for a, b in accepted], conflicts, [], links if is_complete else None, cap
    )
    assert sorted(outcome[:2] for outcome in outcomes) == sorted(accepted)
    keepers = {outcome.member: outcome.keeper for outcome in outcomes if not outcome.refusal}
    assert {(keeper, member) for member, keeper in keepers.items()} <= accepted
    assert keepers.keys().isdisjoint(keepers.values())
    for keeper in set(keepers.values()):
        group = sorted([keeper, *(member for member in keepers if keepers[member] == keeper)])
        assert len({items[number].document for number in group}) == len(group) <= cap
        assert conflicts.isdisjoint(combinations(group, 2))
        assert not is_complete or set(combinations(group, 2)) <= accepted


def test_a_chain_is_cut_into_pairs():
    items = {number: graphs.Item(*[str(number)] * 3) for number in range(6)}
    assert graphs.assign_keepers(items, [(n, n + 1, 0.9) for n in range(3)], [], [], None, 50) == [
        (0, 1, None, None),
        (1, 2, "keeper dropped", 0),
        (2, 3, None, None),
    ]


def test_a_refusal_names_what_was_in_the_way():
    items = {number: graphs.Item(str(number), str(number), document) for number, document in enumerate("abbcde")}
    offers = [(0, member, 0.9) for member in range(1, 6)]
    links = [("0", text) for text in "12345"] + [("1", "5")]
    outcomes = graphs.assign_keepers(items, offers, [(1, 3)], [], links, 2)
    assert [outcome[2:] for outcome in outcomes] == [
        (None, None),
        ("same document", 1),
        ("conflict", 1),
        ("linkage", 1),
        ("group size", None),
    ]


@seeded
@given(pairs, pairs)
def test_every_two_members_of_a_split_part_are_alike(accepted, alike):
    links = [(str(a), str(b), (a * 7 + b * 3) % 10 / 10) for a, b in accepted]
    for part in graphs.split(links, {frozenset(map(str, pair)) for pair in alike}):
        assert set(combinations(sorted(map(int, part)), 2)) <= alike


def test_splitting_removes_the_weakest_link():
    links = [("a", "b", 0.99), ("b", "c", 0.9), ("c", "d", 0.98)]
    parts = graphs.split(links, {frozenset(link[:2]) for link in links})
    assert sorted(map(sorted, parts)) == [["a", "b"], ["c", "d"]]
    assert graphs.largest_components(links, [0.9, 0.95, 1]) == [4, 2, 0]


@seeded
@given(pairs, pairs, st.lists(st.sampled_from(list(combinations(range(9), 2))), unique=True), st.booleans())
def test_an_answer_brings_nothing_back_crosses_no_no_and_drops_only_what_someone_saw(
    accepted, noes, yeses, is_directed
):
    items = {number: graphs.Item(str(number), f"text {number}", f"document {number % 7}") for number in range(9)}
    offers = [(a, b, 0.9) for a, b in accepted - noes - set(yeses)]
    outcomes = graphs.assign_keepers(items, offers, [*noes, *yeses], [], None, 6)
    joins = [joining.Join(number, a, b, True, b if number % 3 == 0 else None) for number, (a, b) in enumerate(yeses)]
    barrier, earlier = joining.Barrier(noes, []), {}
    for count in range(len(joins) + 1):
        ended = joining.join_groups(items, outcomes, joins[:count], barrier, barrier, 6, is_directed=is_directed)
        taken = [each for each in ended if each.refusal is None]
        keepers = {each.dropped: each.canonical for each in taken}
        assert len(keepers) == len(taken)
        assert not keepers.keys() & set(keepers.values())
        assert all(keepers.get(a, a) != keepers.get(b, b) for a, b in noes)
        assert len({(keepers.get(each, each), items[each].document) for each in items}) == len(items)
        if count:
            assert keepers.keys() >= earlier.keys()
            assert keepers.keys() - earlier.keys() <= {item for pair in yeses[:count] for item in pair}
        earlier = keepers
