"""One game at a real table: the guard's commands, each checked and then written to the log."""

import random
from dataclasses import asdict
from typing import Any

from referee.cheats.scoring import Suspicion
from referee.errors import InputError
from referee.game import UNREAD, Move, Setup
from referee.games import new_game
from referee.match.help_levels import Help
from referee.match.history import Alert, Chore, History, Step
from referee.match.log import Log
from referee.rules.game_text import read_game, write_game
from referee.spelling import choose

PUTTING_BACK = {
    "draws": "put that card back on the draw pile",
    "takes": "put that card back on the discard pile",
    **dict.fromkeys(("plays", "discards"), "take the {card} back"),
    **dict.fromkeys(("herds", "adds", "captures"), "put those cards back where they came from"),
}


class Match:
    def __init__(self, log: Log, number: int) -> None:
        self.log, self.number = log, number
        self._setup = read_game(log.setup(number)).setup
        self.entries = log.entries(number)
        self.now = History(self._setup, self.entries)

    @classmethod
    def begin(cls, log: Log, setup: Setup, began: str) -> "Match":
        return cls(log, log.add_game(write_game(new_game(setup).setup), began))

    def _write(self, kind: str, picture: bytes | None = None, **body: Any) -> int:
        self.entries.append(self.log.append(self.number, kind, body, picture, secret=kind == "secret"))
        self.now = History(self._setup, self.entries)
        return self.entries[-1].id

    def _during(self, *phases: str) -> None:
        if self.now.phase not in phases:
            cures = {
                "dealing": "The game has not started. Deal, then tap Start.",
                "playing": "Nobody has won yet. Play on.",
                "ending": "The game has ended. Undo the last move to play on.",
                "over": "The game is over. Undo the win, or start a new game.",
            }
            raise InputError(cures[self.now.phase])

    def _step(self, number: int) -> Step:
        try:
            return self.now.step(number)
        except KeyError:
            raise InputError("That move is no longer in the game. Pick another from the list.") from None

    def start(self, starter: str = UNREAD) -> None:
        """Ends the deal. Later on, it corrects the starter."""
        self._during("dealing", "playing", "ending")
        self._write("start", starter=self.now.game.card(starter))

    def enter(self, move: Move, before: int | None = None) -> None:
        """A move that a person tapped: now, or as one that was missed `before` another."""
        if before is not None:
            self._during("playing", "ending")
            self._write("move", move=move.as_json(), by="tap", before=self._step(before).id)
        elif move.verb == "caught":
            self._catch(move.player)
        else:
            self._during("playing")
            self._write("move", move=move.as_json(), by="tap")

    def see(
        self,
        move: Move,
        t: float,
        guessed: bool,
        picture: bytes | None,
        blind: bool = False,
        before: Step | None = None,
    ) -> Step:
        """A move that the camera saw: just now, or only after it had seen a later one."""
        more: dict[str, Any] = ({"blind": True} if blind else {}) | ({"before": before.id} if before else {})
        return self._step(
            self._write("move", picture, move=move.as_json(), by="camera", t=t, guessed=guessed, **more)
        )

    def see_again(self, step: Step, move: Move) -> None:
        """The camera has had a better look."""
        self._write("correct", step=step.id, move=move.as_json(), guessed=step.guessed)

    def tick_off(self, *players: str) -> None:
        if checklist := self.now.checklist:
            names = [choose(name, [task.player for task in checklist.tasks], "player") for name in players]
            if set(names) - checklist.ticked:
                self._write("tick", step=checklist.step.id, players=names)

    def pause(self) -> None:
        self._during("playing", "ending")
        if not self.now.paused:
            self._write("pause", paused=True)

    def go_on(self, on_top: str | None) -> None:
        """Ends a pause. `on_top` is the card that the camera sees on the discard pile."""
        game, more = self.now.game, {}
        if on_top and game.top not in (on_top, UNREAD) and not self.now.chore:
            was = f"the {game.top} lay on top" if game.top else "the discard pile was empty"
            says = f"Before the pause {was}, and now I see the {on_top}. Put that right, or enter the moves."
            more = {"chore": asdict(Chore("check", str(game.turn), says, (*game.discard, on_top)))}
        if self.now.paused:
            self._write("pause", None, paused=False, **more)

    def call_off(self) -> None:
        """Ends the game with no winner."""
        self._during("playing")
        self._write("call-off", called_off=True)

    def lose(self, suspicion: Suspicion) -> None:
        """In a game without cheating, a card that leaves the table is only lost."""
        player, began, t = suspicion.player, round(suspicion.began, 2), round(suspicion.t, 2)
        why = f"A card has left the table near {player}. Look on the floor, and put it back."
        self._write("lost", suspicion.picture, player=player, t=t, began=began, why=why)

    def set_help(self, wanted: Help) -> None:
        if wanted != self.now.help:
            self._write("help", **asdict(wanted))

    def suspect(self, suspicion: Suspicion) -> None:
        kind = "suspicion" if self.now.help.level in ("full", "hint") else "secret"
        player, t = suspicion.player, round(suspicion.t, 2)
        facts = {"began": round(suspicion.began, 2), "score": suspicion.score, "why": suspicion.why}
        self._write(kind, suspicion.picture, player=player, t=t, pair=self._pair(player, t), **facts)

    def _pair(self, player: str, t: float) -> list[str]:
        """The player and either neighbour who could cheat, by a coin toss that the guard cannot see."""
        game = self.now.game
        seat = game.players.index(player)
        beside = [game.players[(seat + step) % len(game.players)] for step in (-1, 1)]
        beside = [name for name in beside if name != game.guard and name not in game.left] or beside
        return sorted([player, random.Random(t).choice(beside)])

    def accuse(self, player: str, t: float) -> None:
        """The guard's own suspicion. It takes up a hint that pointed that way, right or wrong."""
        self._during("playing", "ending")
        game = self.now.game
        player = choose(player, game.players, "player")
        if not game.guarded:
            raise InputError(f"{game.title} has no guard, so nobody is accused. Correct the move instead.")
        if player == game.guard or player in game.left:
            raise InputError(
                f"{player} cannot be caught. Pick a player who is in the game and not the guard."
            )
        if any((alert.kind, alert.player) == ("accusation", player) for alert in self.now.alerts):
            return
        hints = [alert.id for alert in self.now.alerts if alert.kind == "hint" and player in alert.pair]
        more: dict[str, Any] = {"answers": hints[0]} if hints else {}
        self._write("accusation", player=player, t=round(t, 2), **more)

    def lapse(self, alert: Alert) -> None:
        self._write("verdict", answers=alert.id, verdict="lapsed")

    def correct(self, step: int, move: Move) -> None:
        self._during("playing", "ending")
        self._write("correct", step=self._step(step).id, move=move.as_json(), by="tap")

    def remove(self, step: int) -> None:
        self._during("playing", "ending")
        self._write("remove", step=self._step(step).id)

    def undo(self) -> None:
        if self.now.phase == "over" and self.now.game.turn:
            self._write("call-off", called_off=False)
            return
        if self.now.phase == "over":
            self._write("confirm", confirmed=False)
        if not self.now.steps:
            raise InputError("There is nothing to undo yet.")
        self.remove(self.now.steps[-1].id)

    def answers(self, alert: Alert) -> list[str]:
        game = self.now.game
        if alert.kind in ("question", "hint"):
            return ["skip"]
        if alert.kind == "lost":
            return ["found", "innocent"]
        catchable = game.guarded and alert.player != game.guard and alert.player not in game.left
        choices = ["caught"] * catchable
        if alert.kind == "foul" and alert.id == self.now.steps[-1].id:
            choices.append("take-back")
        return [*choices, "innocent", *(["accident"] if alert.kind != "foul" else [])]

    def answer(self, number: int, verdict: str) -> None:
        alert = next((alert for alert in self.now.alerts if alert.id == number), None)
        if alert is None:
            raise InputError("That alert has been answered already, or has lapsed.")
        verdict = choose(verdict, self.answers(alert), "answer")
        if verdict == "caught":
            self._catch(alert.player, answers=alert.id)
        elif verdict == "take-back":
            self.take_back(self._step(alert.id))
        elif verdict == "accident":
            chore = Chore("put-back", alert.player, f"{alert.player}, put that card back in your hand.", ())
            more: dict[str, Any] = {} if self.now.chore else {"chore": asdict(chore)}
            self._write("verdict", answers=alert.id, verdict=verdict, **more)
        elif alert.kind == "accusation" and self.now.phase == "playing":
            self._write("move", move=Move(alert.player, "cleared").as_json(), by="tap", answers=alert.id)
        else:
            self._write("verdict", answers=alert.id, verdict=verdict)

    def take_back(self, step: Step) -> None:
        player = step.move.player
        more: dict[str, Any] = {}
        if what := PUTTING_BACK.get(step.move.verb):
            what = what.format(card="card" if step.move.card == UNREAD else step.move.card)
            more["chore"] = asdict(
                Chore("take-back", player, f"{player}, {what}.", tuple(self.now.game.discard))
            )
        self._write("remove", step=step.id, **more)

    def _catch(self, player: str, **more: Any) -> None:
        self._during("playing", "ending")
        game = self.now.game
        if player == game.guard:
            raise InputError(f"{player} is the guard, and the guard cannot be caught.")
        if self.now.phase == "ending":
            # The cheat came before the win: it costs a caught winner the win, and any other winner nothing.
            last = next(
                step for step in reversed(self.now.steps) if "game-over" not in (f.rule for f in step.fouls)
            )
            more["instead_of" if last.move.player == player else "before"] = last.id
        if "before" not in more:
            role = " You are the guard now: take the tablet." if game.guard in game.players else ""
            cards = len(game.discard)
            pile = f"the discard pile ({cards} card{'s' * (cards > 1)}) and " * (cards > 0)
            says = f"{player}, pick up {pile}the card that you tried to lose.{role}"
            more["chore"] = asdict(
                Chore("pick-up" if cards else "put-back", player, says, tuple(game.discard))
            )
        self._write("move", move=Move(player, "caught").as_json(), by="tap", **more)

    def postpone(self, step: Step) -> None:
        """Makes an earlier move the latest."""
        self._write("move", move=step.move.as_json(), by=step.by, instead_of=step.id)

    def finish_chore(self) -> None:
        if self.now.chore:
            self._write("done")
        elif checklist := self.now.checklist:
            self.tick_off(*(task.player for task in checklist.tasks))

    def confirm(self) -> None:
        self._during("ending")
        if self.now.alerts:
            raise InputError("Answer the open alerts first: a catch can still change who wins.")
        self._write("confirm", confirmed=True)

    def text(self) -> str:
        return write_game(self.now.setup, [step.move for step in self.now.steps])

    def judged(self) -> dict[str, Any]:
        """What `mothguard referee --json` says of this game's text."""
        first = write_game(self.now.setup).count("\n") + 1
        steps = enumerate(self.now.steps, first)
        fouls = [{"line": line, **asdict(foul)} for line, step in steps for foul in step.fouls]
        return self.now.game.state() | {"fouls": fouls}
