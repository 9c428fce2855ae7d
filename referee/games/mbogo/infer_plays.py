"""Works out the herds, additions and captures that make the log agree with the open cards."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from referee.game import Move
from referee.games.mbogo.missed_moves import TurnLog
from referee.games.mbogo.open_cards import Comparison, Group, OpenCards, compare, read_open_cards
from referee.games.mbogo.rules import HERD, SAFE, Herd, Mbogo
from referee.games.mbogo.verbs import MbogoRule, MbogoVerb
from referee.match.history import Step
from referee.observations import RowsSeen
from referee.verbs import Rule

SETTLES, FOUL_SETTLES = 0.9, 6.0
"""Seconds that the cards lie unchanged before a play counts, if its player has not discarded by then."""
PLAYS = (MbogoVerb.HERDS, MbogoVerb.ADDS, MbogoVerb.CAPTURES)
MOST_PLAYS_AT_ONCE, STEPS_LOOKED_BACK = 6, 30
TOUCH_COUNTED, TOUCH_RECENT, TOUCH_LATE = 0.1, 2.0, 0.3
"""Seconds. A touch this soon after a logged play was that play's. One this long before the row's last touch
is too old. One this soon after a turn's end still belongs to that turn."""


class WhoseOdds:
    """Rough log odds that a player laid some cards."""

    TURN_BEGUN = 1.0
    TURN_NOT_BEGUN = -1.0
    EACH_TURN_AGO = -0.5
    OUT_OF_TURN = -2.5
    TOUCHED_IN_TURN = 2.5
    EACH_SEAT_AWAY = -1.2
    FAR_AWAY = -4.0


@dataclass(frozen=True)
class _Play:
    move: Move
    group: Group
    before: Step | None
    """The discard that has ended its turn already."""
    complete: bool = True
    doubtful: bool = False
    """One misread card would look the same."""


class PlayFinder:
    def __init__(self, turns: TurnLog) -> None:
        self.lying = OpenCards()
        self._turns, self._match = turns, turns.match
        self._picture: bytes | None = None
        self._changed: dict[str, float] = {}
        self._sightings: Counter[str] = Counter()
        """For each animal: when its cards last changed, and how often they were seen so."""
        self._alone_since: dict[tuple[str, str], float] = {}
        """When the newest lone card of an animal turned up at a seat."""
        self._held: set[str] = set()
        """A person's word on these animals holds until their cards really change."""
        self._remains: dict[Herd, int] = {}
        """Of broken herds, until their owners pick them up."""
        self._short: set[Herd] = set()
        """The herds that lacked cards when the last turn ended."""
        self._logged = self._open_cards()

    def _open_cards(self) -> set[tuple[object, str, int]]:
        game = self._turns.game
        caught = {((player,), it, kinds.count(it)) for player, kinds in game.captures.items() for it in kinds}
        return {(owner, animal, size) for (owner, animal), size in game.herds.items()} | caught

    def see(self, seen: RowsSeen) -> None:
        before, self.lying, self._picture = (
            self.lying,
            read_open_cards(seen.rows),
            seen.picture or self._picture,
        )
        alone, known = self.lying.alone, before.alone
        self._alone_since = {it: self._alone_since[it] if alone[it] <= known[it] else seen.t for it in alone}
        self._notice_taps()
        for animal in self._turns.game.animals:
            if before.look_of(animal) != self.lying.look_of(animal):
                self._changed[animal], self._sightings[animal] = seen.t, 0
                self._held.discard(animal)
            self._sightings[animal] += 1

    def let_be(self) -> None:
        """Whatever lies on the table now is no move."""
        self._held = set(self._turns.game.animals)

    def _notice_taps(self) -> None:
        before, self._logged = self._logged, self._open_cards()
        self._held |= {animal for _, animal, _ in before ^ self._logged}
        self._note_remains(before)

    def _note_remains(self, before: set[tuple[object, str, int]]) -> None:
        game = self._turns.game
        for owner, animal, size in before - self._logged:
            caught = any(it[1] == animal and isinstance(it[0], tuple) for it in self._logged - before)
            if caught and isinstance(owner, str) and (owner, animal) not in game.herds:
                self._remains[owner, animal] = size - 1

    def _compare(self) -> Comparison:
        herds = list(self.lying.herds)
        for (owner, animal), size in list(self._remains.items()):
            left = [
                it
                for it in herds
                if it.animal == animal and it.size - it.unseen <= size and owner in it.row.seats
            ]
            if left and (owner, animal) not in self._turns.game.herds:
                herds.remove(min(left, key=lambda it: it.rank(owner)))
            elif self._sightings[animal] > 1:
                del self._remains[owner, animal]
        return compare(replace(self.lying, herds=herds), self._turns.game)

    @property
    def half_made(self) -> bool:
        """Whether a better look at the table may still show a play."""
        found = self._compare()
        hidden = not all(it.row.sure for it in self.lying.herds + self.lying.captures)
        return hidden or bool(self.lying.loose_tools) or any(it.size < HERD for it in found.new_herds)

    @property
    def agrees(self) -> bool:
        return not self._plays(self._compare())

    def settle(self, t: float, turn_ends: bool = False) -> None:
        self._notice_taps()
        for _ in range(MOST_PLAYS_AT_ONCE):
            found = self._compare()
            due = (
                it
                for it in self._plays(found)
                if it.group.animal not in self._held and self._is_due(it, t, turn_ends)
            )
            if not self._mend_captures(found):
                if not (play := next(due, None)):
                    break
                self._write(play)
            before, self._logged = self._logged, self._open_cards()
            self._note_remains(before)
        if turn_ends:
            self._withdraw(self._compare())
            self._logged = self._open_cards()

    def _is_due(self, play: _Play, t: float, turn_ends: bool) -> bool:
        still = t - self._changed.get(play.group.animal, 0)
        # Cards are pushed about after a win.
        if not self._turns.game.turn and t - still > self._turns.last_move_at + SETTLES:
            return False
        if play.doubtful and self._sightings[play.group.animal] < 2:
            return False
        if turn_ends and (play.move.player == self._turns.game.turn or play.before):
            return True
        # A player's last cards have no discard to wait for.
        last = play.move.count == self._turns.game.holds(play.move.player)
        if still < SETTLES or not (play.complete or ((play.before or last) and still > FOUL_SETTLES)):
            return False
        # No foul is called half-way: the cards may still be on their way to a fair move.
        return still > FOUL_SETTLES or not self._turns.fouls_of(play.move, play.before) - {
            Rule.NO_DRAW,
            MbogoRule.HERD_WITHHELD,
        }

    def _plays(self, found: Comparison) -> list[_Play]:
        game, plays = self._turns.game, []
        for group in found.new_captures:
            player, before = self._whose(group, own_place=True)
            owner, clear = self._source(found, game, player, group.animal)
            doubtful = not group.whole or any(not group.rank(captor) for captor, _ in found.unseen_captures)
            move = Move(player, MbogoVerb.CAPTURES, group.animal, owner=owner)
            plays.append(_Play(move, group, before, clear and group.whole, doubtful))
        for herd, groups in found.herds.items():
            if (more := found.size(herd) - game.herds[herd]) > 0:
                plays.append(self._addition(groups[0], herd[0], more))
        for group in found.new_herds:
            player, before = self._whose(group, own_place=group.size >= HERD)
            if group.stray and group.row.sure:
                plays.append(
                    replace(self._addition(group, group.row.seats[0], 1), complete=False, doubtful=True)
                )
            elif group.size > 1 and (group.size >= HERD or (group.row.sure and player in group.row.seats)):
                plays.append(
                    _Play(
                        Move(player, MbogoVerb.HERDS, group.animal, group.size),
                        group,
                        before,
                        group.size >= HERD,
                        group.size < min(HERD, len(group.row.faces)),
                    )
                )
        plays = [it for it in plays if not self._was_there_before(it)]
        return sorted(plays, key=lambda play: (not play.before, self._changed.get(play.group.animal, 0)))

    def _was_there_before(self, play: _Play) -> bool:
        """A lone card that is older than the turn is no part of it. It may top a herd behind a fan."""
        if play.group.whole and not play.group.stray:
            return False
        turns = self._turns.recent(4)
        ago = next((age for age, turn in enumerate(turns) if play.before in turn), 0)
        began = max((self._turns.time(turn[-1]) for turn in turns[ago + 1 :]), default=-math.inf)
        return self._alone_since.get(play.group.place, math.inf) < began

    def _addition(self, group: Group, owner: str, cards: int) -> _Play:
        player, before = self._whose(group, own_place=False)
        return _Play(
            Move(player, MbogoVerb.ADDS, group.animal, cards if cards > 1 else None, owner), group, before
        )

    def _whose(self, group: Group, own_place: bool) -> tuple[str, Step | None]:
        """Who laid these cards, and the discard with which that turn has ended, if it has."""
        turns, game = self._turns, self._turns.game
        this, *earlier = turns.recent(3)
        mover = game.turn or str(game.winner)
        counted = max((turns.time(it) for it in self._plays_of(group.animal)), default=-1)
        latest = max(group.row.touched.values(), default=0)
        touched = {
            seat: t
            for seat, t in group.row.touched.items()
            if t > max(counted + TOUCH_COUNTED, latest - TOUCH_RECENT)
        }
        its_turn = WhoseOdds.TURN_BEGUN if this else WhoseOdds.TURN_NOT_BEGUN
        chances: list[tuple[float, str, Step | None]] = [(its_turn, mover, None)]
        chances += [
            (WhoseOdds.EACH_TURN_AGO * age, turn[0].move.player, turn[-1]) for age, turn in enumerate(earlier)
        ]
        chances += [
            (WhoseOdds.OUT_OF_TURN, player, None)
            for player in game.players
            if player != mover and player not in game.left
        ]

        def odds(prior: float, player: str, ended: Step | None) -> float:
            t = touched.get(player, -math.inf)
            during = 0 <= t <= turns.time(ended) + TOUCH_LATE if ended else t > turns.began + TOUCH_LATE
            away = max(WhoseOdds.EACH_SEAT_AWAY * group.rank(player), WhoseOdds.FAR_AWAY)
            return prior + (WhoseOdds.TOUCHED_IN_TURN if during else 0) + (away if own_place else 0)

        return max(chances, key=lambda chance: odds(*chance))[1:]

    def _plays_of(self, animal: str) -> list[Step]:
        return [
            it
            for it in self._match.now.steps[-STEPS_LOOKED_BACK:]
            if it.move.verb in PLAYS and it.move.card == animal
        ]

    def _source(self, found: Comparison, game: Mbogo, player: str, animal: str) -> tuple[str | None, bool]:
        """Whose herd a captured animal came from, or None for the hand; and whether that is clear."""
        herds = sorted(
            (herd for herd in game.herds if herd[1] == animal and herd in found.herds),
            key=lambda herd: (herd[0] == player, game.herds[herd]),
        )
        for herd in herds:
            if found.size(herd) < game.herds[herd]:
                return herd[0], True
        hidden = [herd for herd in herds if not found.is_sure(herd)]
        return next((it[0] for it in hidden if it[0] != player and game.herds[it] < SAFE), None), not hidden

    def _write(self, play: _Play) -> None:
        turns, move = self._turns, play.move
        t = self._changed.get(play.group.animal, turns.now)
        if grown := self._grows(play):
            self._match.see_again(
                grown, replace(grown.move, count=(grown.move.count or 1) + (move.count or 1))
            )
        elif play.before:
            turns.see(move, min(t, turns.time(play.before)), self._picture, before=play.before)
        elif turns.game.turn:
            turns.hand_over(move.player, t, turns.now if turns.game.now.begun else 0)
            if turns.game.turn == move.player:
                turns.see_to_draw(t)
            # A foul waits for the turn's end, and so may be written after a later play.
            later = (it for it in turns.recent(1)[0] if it.move.verb in PLAYS and (it.t or 0) > t)
            before = next(later, None) if turns.game.turn == move.player else None
            turns.see(move, t if before else max(t, turns.last_move_at), self._picture, before=before)
        if self._open_cards() == self._logged:
            self._held.add(play.group.animal)  # the log cannot take it, and would be told again and again

    def _grows(self, play: _Play) -> Step | None:
        """The move that these cards belong to: a herd is laid card by card."""
        move, turns = play.move, self._turns.recent(3)
        for step in reversed(self._plays_of(str(move.card))):
            same = move.verb == MbogoVerb.ADDS and (step.move.owner or step.move.player) == move.owner
            if same and step.by == "camera" and step.move.verb != MbogoVerb.CAPTURES:
                its_turn = next((turn for turn in turns if step in turn), [])
                with_it = play.before in its_turn if play.before else its_turn is turns[0]
                # A short herd's last card may only have been missed, unless another hand brought it.
                brought = move.player != step.move.player and move.player in play.group.row.touched
                short = step.move.verb == MbogoVerb.HERDS and (step.move.count or 0) < HERD and not brought
                return step if (with_it and step.move.player == move.player) or (short and its_turn) else None
        return None

    def _recent_plays(self) -> list[Step]:
        steps = [step for turn in self._turns.recent(3) for step in reversed(turn)]
        return [
            it
            for it in steps
            if it.by == "camera" and it.move.verb in PLAYS and it.move.card not in self._held
        ]

    def _mend_captures(self, found: Comparison) -> bool:
        """Corrects a recent capture whose animal was misread, or whose source has since become clear."""
        game = self._turns.game
        for step in self._recent_plays():
            move, animal = step.move, str(step.move.card)
            if move.verb != MbogoVerb.CAPTURES:
                continue
            meant = move
            others = [
                it
                for it in found.new_captures
                if it.rank(move.player) == 0 and it.whole and self._sightings[it.animal] > 1
            ]
            if (move.player, animal) in found.unseen_captures and others:
                meant = replace(move, card=others[0].animal, owner=None)
                self._remains.pop((str(move.owner), animal), None)
            elif move.owner is None and self._sightings[animal] > 1:
                owner, clear = self._source(found, game, move.player, animal)
                meant = replace(move, owner=owner) if clear and owner != move.player else move
            elif move.owner and self._sightings[animal] > 1:
                then = self._match.now.game_before(step)
                assert isinstance(then, Mbogo)
                size = then.herds.get((move.owner, animal))
                intact = any(
                    (it.animal, it.size, it.rank(move.owner)) == (animal, size, 0)
                    and it.row.sure
                    and it.row.touched.get(move.owner, 0) < self._turns.time(step)
                    for it in found.new_herds
                )
                meant = replace(move, owner=None) if intact else move
            if meant != move and not self._turns.fouls_of(meant, step) & {
                Rule.NO_SUCH_CARD,
                MbogoRule.SAFE_HERD,
            }:
                self._match.see_again(step, meant)
                return True
        return False

    def _withdraw(self, found: Comparison) -> None:
        """Takes back a recent play whose cards have not been there at the end of two turns."""
        game, before = self._turns.game, self._short
        self._short = {it for it in game.herds if found.size(it) < game.herds[it] and found.is_sure(it)}
        for step in self._recent_plays():
            move = step.move
            herd = move.owner or move.player, str(move.card)
            if move.verb != MbogoVerb.CAPTURES and herd in before & self._short:
                lacks = game.herds[herd] - found.size(herd)
                if lacks == (move.count or 1):
                    self._match.remove(step.id)
                # One card that shows may be a whole herd, squared up.
                elif (move.count or 1) - lacks >= (HERD if move.verb == MbogoVerb.HERDS else 1):
                    self._match.see_again(step, replace(move, count=(move.count or 1) - lacks))
                return
