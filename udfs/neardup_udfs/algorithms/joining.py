"""Applies people's answers to the groups that formed without them.

An answer joins two whole groups, so it brings nothing back that was dropped, and answers may chain.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from neardup_udfs.algorithms.graphs import Group, Item, Outcome, neighbours


class Join(NamedTuple):
    """An accepted pair that rests on an answer. `chosen` is the side that the answer wants kept."""

    answer: int
    keeper: int
    member: int
    is_approved: bool
    """Whether someone saw this very pair, and not only a cause of it."""
    chosen: int | None = None


class Placement(NamedTuple):
    """An `Outcome`. If the offer was taken, also the side that it drops, and the keeper of their group."""

    keeper: int
    member: int
    refusal: str | None = None
    obstacle: int | None = None
    dropped: int | None = None
    canonical: int | None = None


class Barrier:
    """Items, and texts, that may not share a group."""

    def __init__(self, items: Iterable[tuple[int, int]], texts: Iterable[tuple[str, str]]) -> None:
        self._items, self._texts = neighbours(items), neighbours(texts)

    def obstacle(self, stays: Group, goes: Group) -> int | None:
        """An item of the first group that stands against one of the second."""
        by_id = (other for item in goes.items for other in self._items.get(item, ()) if other in stays.items)
        opposed = (other for text in goes.texts for other in self._texts.get(text, ()))
        return min([*by_id, *(stays.texts[text] for text in opposed if text in stays.texts)], default=None)


class _Forest:
    """Each dropped item points to the one that it matched, and so on to its keeper."""

    def __init__(self, items: Mapping[int, Item], matches: dict[int, int], *, is_directed: bool) -> None:
        self._items, self._is_directed = items, is_directed
        self.matches, self.keepers = matches, dict(matches)
        self._answered: set[frozenset[int]] = set()
        self._groups: dict[int, Group] = {}
        for member, keeper in matches.items():
            self.group(keeper).add(member, items[member])

    def keeper(self, item: int) -> int:
        return self.keepers.get(item, item)

    def group(self, item: int) -> Group:
        if (keeper := self.keeper(item)) not in self._groups:
            self._groups[keeper] = Group()
            self._groups[keeper].add(keeper, self._items[keeper])
        return self._groups[keeper]

    def speaks_for_its_keeper(self, item: int) -> bool:
        """Whether an answer about an item may drop its keeper, which may have more than a copy or an excerpt of it."""
        while (match := self.matches.get(item)) is not None:
            if self._items[item].text != self._items[match].text and frozenset((item, match)) not in self._answered:
                return False
            item = match
        return not self._items[item].is_reference

    def join(self, stays: int, goes: int) -> None:
        group, keeper = self.group(stays), self.keeper(stays)
        moved = self.group(goes).items
        del self._groups[self.keeper(goes)]
        for item in sorted(moved):
            group.add(item, self._items[item])
            self.keepers[item] = keeper
        if not self._is_directed:
            self._answered.add(frozenset((stays, goes)))
        # The matches from this item to its former keeper now point the other way.
        step: int | None = goes
        while step is not None:
            self.matches[step], stays, step = stays, step, self.matches.get(step)


def join_groups(
    items: Mapping[int, Item],
    outcomes: list[Outcome],
    joins: Iterable[Join],
    forbidden: Barrier,
    doubted: Barrier,
    max_texts: int,
    *,
    is_directed: bool = False,
) -> list[Placement]:
    """The end of each offer and each join. Answers apply oldest first, so that none undoes an earlier one.

    No join crosses what is `forbidden`. One that rests only on a cause also stops at what is `doubted`. If a yes
    `is_directed`, it says that the side to keep has all that the other has, and not the reverse.
    """
    matches = {each.member: each.keeper for each in outcomes if each.refusal is None}
    forest = _Forest(items, matches, is_directed=is_directed)

    def refusal(join: Join, stays: Group, goes: Group) -> tuple[str, int | None] | None:
        if shared := [stays.documents[name] for name in goes.documents if name in stays.documents]:
            return "same document", min(shared)
        for barrier in [forbidden] if join.is_approved else [forbidden, doubted]:
            if (obstacle := barrier.obstacle(stays, goes)) is not None:
                return "conflict", obstacle
        if not join.is_approved and stays.titles and not goes.titles.keys() <= stays.titles.keys():
            return "conflict", min(stays.titles.values())
        return ("group size", None) if len(stays.texts.keys() | goes.texts.keys()) > max_texts else None

    ended = list(outcomes)
    for join in sorted(joins, key=lambda join: join[:3]):
        asked = (join.member, join.keeper) if join.chosen == join.member else (join.keeper, join.member)
        ways = [
            (stays, goes)
            for stays, goes in ([asked] if is_directed else [asked, asked[::-1]])
            if items[forest.keeper(stays)].can_keep and forest.speaks_for_its_keeper(goes)
        ]
        refused: tuple[str, int | None] | None = "other group", forest.keeper(join.member)
        if forest.keeper(join.keeper) == forest.keeper(join.member):
            refused = "together", None
        elif ways:
            stays, goes = min(ways, key=lambda way: (way[0] != join.chosen, forest.keeper(way[0])))
            if not (refused := refusal(join, forest.group(stays), forest.group(goes))):
                forest.join(stays, goes)
        ended.append(Outcome(join.keeper, join.member, *(refused or ())))

    def placed(outcome: Outcome) -> Placement:
        if outcome.refusal:
            return Placement(*outcome)
        dropped = outcome.member if forest.matches.get(outcome.member) == outcome.keeper else outcome.keeper
        return Placement(*outcome, dropped, forest.keeper(dropped))

    return [placed(outcome) for outcome in ended]
