"""The open cards of a game of MBOGO: what the rows on the table are, and how they differ from the log."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.games.mbogo.rules import HERD, HUNTER, TOOLS, TRAP, Herd, Mbogo
from referee.observations import Row

NOT_NEAR = 9
"""The rank of a player before whom a row cannot lie: after every real one."""


@dataclass(frozen=True, eq=False)
class Group:
    """The cards of one animal in one row, or one captured animal."""

    animal: str
    size: int
    row: Row
    whole: bool = True
    """For a capture: both the Hunter and the Trap show."""
    unseen: int = 0
    """How many of its cards are taken to be hidden."""

    def rank(self, player: str) -> int:
        return self.row.seats.index(player) if player in self.row.seats else NOT_NEAR


@dataclass
class OpenCards:
    herds: list[Group] = field(default_factory=list)
    captures: list[Group] = field(default_factory=list)
    loose_tools: int = 0

    def look_of(self, animal: str) -> list[tuple[int, int]]:
        """What has to change for that animal's cards to have really changed."""
        # One tool that turns up beside a lone card changes nothing.
        kinds = [(0, it) for it in self.herds] + [(int(it.whole), it) for it in self.captures]
        return sorted((kind, it.size) for kind, it in kinds if it.animal == animal)


def read_open_cards(rows: tuple[Row, ...]) -> OpenCards:
    lying = OpenCards()
    for row in rows:
        animals = {at: face for at, face in enumerate(row.faces) if face not in TOOLS}
        tools = [at for at, face in enumerate(row.faces) if face in (HUNTER, TRAP)]
        pairs = min(row.faces.count(HUNTER), row.faces.count(TRAP))
        for number in range(max(row.faces.count(HUNTER), row.faces.count(TRAP))):
            sizes = Counter(animals.values())
            alone = [at for at in animals if sizes[animals[at]] == 1]
            # One tool among a herd's cards is a misread, or a capture that is still being laid.
            choices = (alone or list(animals)) if number < pairs else alone * (len(alone) == 1)
            if not choices:
                lying.loose_tools += 1
                continue
            nearest = min(choices, key=lambda at: min(abs(at - tool) for tool in tools))
            lying.captures.append(Group(animals.pop(nearest), 1, row, whole=number < pairs))
        sizes = Counter(animals.values())
        for animal, size in (it for it in sizes.items() if it[1] > 1 or not tools):
            # Doubt the camera before the child: a herd that is one short behind a fan is whole.
            unseen = int(size == HERD - 1 and row.behind_a_fan)
            lying.herds.append(Group(animal, size + unseen, row, unseen=unseen))
    return lying


@dataclass(frozen=True)
class Comparison:
    """Which groups the log knows."""

    herds: Mapping[Herd, list[Group]]
    new_herds: list[Group]
    new_captures: list[Group]
    unseen_captures: list[Herd]
    """Each with its captor."""

    def size(self, herd: Herd) -> int:
        return sum(group.size for group in self.herds[herd])

    def is_sure(self, herd: Herd) -> bool:
        return all(group.row.sure and not group.unseen for group in self.herds[herd])


def compare(lying: OpenCards, game: Mbogo) -> Comparison:
    herds, new_herds = _allot(lying.herds, game.herds)
    caught = Counter((player, animal) for player, animals in game.captures.items() for animal in animals)
    captures, new_captures = _allot(lying.captures, caught)
    return Comparison(herds, new_herds, new_captures, [it for it in caught if not captures[it]])


def _allot(groups: list[Group], logged: Mapping[Herd, int]) -> tuple[dict[Herd, list[Group]], list[Group]]:
    """Gives each logged herd the nearest groups of its animal, until it has its size."""
    given: dict[Herd, list[Group]] = {herd: [] for herd in logged}
    left = list(groups)
    pairs = [(group, herd) for group in groups for herd in logged if herd[1] == group.animal]
    pairs.sort(key=lambda it: (it[0].rank(it[1][0]), abs(it[0].size - logged[it[1]])))
    for group, herd in pairs:
        lacks = logged[herd] - sum(it.size for it in given[herd])
        owner = herd[0]
        # What a neighbour has laid before themselves is not this herd, shifted.
        anothers = (
            group.rank(owner) and group.row.seats[0] in group.row.touched and owner not in group.row.touched
        )
        if group in left and lacks > 0 and not anothers and (not given[herd] or group.size <= lacks):
            given[herd].append(group)
            left.remove(group)
    return given, left
