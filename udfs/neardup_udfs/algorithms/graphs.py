"""Graph algorithms over accepted pairs. SQL decides which pairs and items go in."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

Node = TypeVar("Node", bound=Hashable)


class _Components(Generic[Node]):
    """Union-find that knows each component's members."""

    def __init__(self) -> None:
        self.members: dict[Node, list[Node]] = {}

    def of(self, node: Node) -> list[Node]:
        return self.members.setdefault(node, [node])

    def join(self, a: Node, b: Node) -> list[Node]:
        smaller, larger = sorted([self.of(a), self.of(b)], key=len)
        if smaller is not larger:
            larger += smaller
            self.members.update(dict.fromkeys(smaller, larger))
        return larger

    def all(self) -> list[list[Node]]:
        return list({id(members): members for members in self.members.values()}.values())


def components(links: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The connected components."""
    found = _Components[str]()
    for a, b in links:
        found.join(a, b)
    return found.all()


def largest_components(links: Iterable[tuple[str, str, float]], cutoffs: Sequence[float]) -> list[int]:
    """The size of the largest component among the links at or above each cutoff."""
    pending = sorted(links, key=lambda link: link[2])
    found, largest, sizes = _Components[str](), 0, {}
    for cutoff in sorted(cutoffs, reverse=True):
        while pending and pending[-1][2] >= cutoff:
            largest = max(largest, len(found.join(*pending.pop()[:2])))
        sizes[cutoff] = largest
    return [sizes[cutoff] for cutoff in cutoffs]


def split(links: Iterable[tuple[str, str, float]], alike: set[frozenset[str]]) -> list[list[str]]:
    """Remove each component's weakest links until every two of its members are `alike`.

    Adding the links strongest first meets the same components in reverse: one that has a pair that is not alike
    stays apart, and so does whatever would join it later.
    """
    whole, parts = _Components[str](), _Components[str]()
    broken: set[str] = set()
    for a, b, _ in sorted(links, key=lambda link: (-link[2], link[0], link[1])):
        left, right = whole.of(a), whole.of(b)
        if left is right:
            continue
        is_sound = broken.isdisjoint((left[0], right[0])) and all(
            frozenset((first, second)) in alike for first in left for second in right
        )
        if is_sound:
            parts.join(a, b)
        joined = whole.join(a, b)
        if not is_sound:
            broken.add(joined[0])
    return parts.all()


class Item(NamedTuple):
    """A chunk or a document. Items are numbered in keeper order, best first."""

    name: str
    text: str
    document: str
    title: str | None = None
    is_reference: bool = False
    can_keep: bool = True
    earlier_keeper: str | None = None
    """The name of the keeper in whose group it has a seat from the last run."""


class Outcome(NamedTuple):
    """What became of an offer. Without a refusal, the member joined. `obstacle` is the item that was in the way."""

    keeper: int
    member: int
    refusal: str | None = None
    obstacle: int | None = None


@dataclass
class Group:
    """Its items, and the first of them with each text, document and title."""

    items: set[int] = field(default_factory=set)
    texts: dict[str, int] = field(default_factory=dict)
    documents: dict[str, int] = field(default_factory=dict)
    titles: dict[str, int] = field(default_factory=dict)

    def add(self, number: int, item: Item) -> None:
        self.items.add(number)
        self.texts.setdefault(item.text, number)
        self.documents.setdefault(item.document, number)
        if item.title:
            self.titles.setdefault(item.title, number)


def neighbours(pairs: Iterable[tuple[Node, Node]]) -> dict[Node, set[Node]]:
    found: dict[Node, set[Node]] = defaultdict(set)
    for a, b in pairs:
        found[a].add(b)
        found[b].add(a)
    return found


def assign_keepers(
    items: Mapping[int, Item],
    offers: Iterable[tuple[int, int, float]],
    conflicts: Iterable[tuple[int, int]],
    text_conflicts: Iterable[tuple[str, str]],
    text_links: Iterable[tuple[str, str]] | None,
    max_texts: int,
) -> list[Outcome]:
    """The outcome of each offer. In keeper order, each free item takes those it had, then the closest.

    An offer (keeper, member, score) is refused when the group has an item of the member's document, an item or text in
    conflict with it, or `max_texts` texts. With `text_links`, its text must be linked to every text in the group.
    """
    offered: dict[int, list[tuple[bool, bool, float, str, int]]] = defaultdict(list)
    for keeper, member, score in offers:
        own, item = items[keeper], items[member]
        offered[keeper].append((item.earlier_keeper != own.name, item.text != own.text, -score, item.name, member))
    opposed, opposed_texts = neighbours(conflicts), neighbours(text_conflicts)
    linked = None if text_links is None else neighbours(text_links)

    keepers: dict[int, int] = {}

    def refusal(group: Group, keeper: int, member: int) -> tuple[str, int | None] | None:
        item = items[member]
        if keepers.get(keeper, keeper) != keeper:
            return "keeper dropped", keepers[keeper]
        if member in keepers:
            return "other group", keepers[member]
        if item.document in group.documents:
            return "same document", group.documents[item.document]
        if opponents := group.items & opposed.get(member, set()):
            return "conflict", min(opponents)
        # Copies meet only their keeper, so one without a title must not join two that titles tell apart.
        if item.title and not items[keeper].title and group.titles and item.title not in group.titles:
            return "conflict", min(group.titles.values())
        if item.text in group.texts:
            return None
        for text, number in group.texts.items():
            if text in opposed_texts.get(item.text, ()):
                return "conflict", number
            if linked is not None and text not in linked[item.text]:
                return "linkage", number
        return None if len(group.texts) < max_texts else ("group size", None)

    outcomes = []
    for keeper in sorted(offered):
        group = Group()
        group.add(keeper, items[keeper])
        for *_, member in sorted(offered[keeper]):
            if refused := refusal(group, keeper, member):
                outcomes.append(Outcome(keeper, member, *refused))
            else:
                outcomes.append(Outcome(keeper, member))
                group.add(member, items[member])
                keepers[member] = keepers[keeper] = keeper
    return outcomes
