"""Whatever dbt is asked to build, a publication rests only on tables that a full build would give."""

import random

import pytest

from neardup_udfs.building.builds import FIRST, GATE, LAST, Invocation, plan
from neardup_udfs.common.errors import InputError

ARTICLES, RULE, INLINED = (f"model.mine.{name}" for name in ("articles", "rule", "inlined"))
PAIRS, GROUPS, KEPT = (f"model.neardup.{name}" for name in ("pairs", "groups", "kept"))
PARENTS = {
    ARTICLES: [],
    FIRST: [ARTICLES],
    PAIRS: [FIRST],
    INLINED: [PAIRS],
    RULE: [INLINED],
    GROUPS: [PAIRS, RULE],
    GATE: [GROUPS],
    KEPT: [GATE, GROUPS],
    LAST: [KEPT, FIRST],
}


class Project:
    """Stands in for dbt. A table's content is the code, settings and parents' content that made it."""

    def __init__(self):
        self.code, self.settings, self.records, self.tables = dict.fromkeys(PARENTS, 0), 0, [], {}

    def made(self, node, read):
        parents = [self.made(each, read) if each == INLINED else read(each) for each in PARENTS[node]]
        return self.code[node], self.settings, parents

    def fresh(self, node):
        return self.tables.get(node) if node == ARTICLES else self.made(node, self.fresh)

    def build(self, selected, killed_before=None, change=None):
        """Gives the reason for not publishing, or else whether it published."""
        nodes = {
            node: {"parents": parents, "checksum": self.code[node], "is_ephemeral": node == INLINED}
            for node, parents in PARENTS.items()
        }
        try:
            self.records = plan(Invocation.of(nodes, selected, self.settings), self.records, lambda: change)
        except InputError as error:
            return str(error)
        refusal, built = max(record["refusal"] or "" for record in self.records) if self.records else "", []
        for node in (node for node in PARENTS if node in selected and node != INLINED):
            if node == killed_before:
                return False
            if node == GATE and refusal:
                break
            self.tables[node] = self.made(node, self.tables.get)
            built.append(node)
        for record in self.records:
            record["is_built"] |= record["node"] in built
        return refusal or LAST in built


def test_a_publication_always_equals_a_full_build():
    randomness, project, published = random.Random(3), Project(), 0
    for _ in range(3000):
        if randomness.random() < 0.2:
            project.code[randomness.choice(list(PARENTS))] += 1
        if randomness.random() < 0.1:
            project.settings += 1
        start = randomness.randrange(len(PARENTS))
        selected = {node for node in list(PARENTS)[start:] if randomness.random() < 0.9}
        if project.build(selected, killed_before=randomness.choice([None] * 40 + list(PARENTS))) is True:
            published += FIRST not in selected
            assert project.tables[LAST] == project.fresh(LAST)
    assert published > 100


@pytest.mark.parametrize(
    ("settings", "selected", "change", "said"),
    [
        (1, {RULE, GROUPS, GATE, KEPT, LAST}, None, "built with other settings or SQL: pairs, staged_input."),
        (0, set(PARENTS) - {GROUPS}, None, "are older than a table that they read: groups."),
        (0, {GROUPS, KEPT}, None, "are older than a table that they read: gate."),
        (0, {RULE, GROUPS, GATE, KEPT, LAST}, "The input changed.", "The input changed."),
        (0, {LAST}, "The history moved on.", "The history moved on."),
    ],
)
def test_a_refusal_says_why(settings, selected, change, said):
    project = Project()
    assert project.build(set(PARENTS) - {ARTICLES}) is True
    project.settings = settings
    assert said in project.build(selected, change=change)
