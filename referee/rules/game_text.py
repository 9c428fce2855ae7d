"""Game text: one line a move. The format is in docs/formats.md."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from referee.deck import MOST_COPIES, read_deck
from referee.errors import InputError
from referee.game import UNREAD, Game, Move, Setup, Value, clean_name
from referee.rules.registry import GAMES, known_deck, new_game
from referee.shop import IN_THE_BOX
from referee.spelling import choose, fold, whole_number
from referee.verbs import Verb

VERSION = 1
MOST_CARD_NAMES, MOST_HOUSE_RULES, LARGEST_COUNT = 500, 100, 9999
FIELDS = ("PLAYER", "CARD", "COUNT", "OWNER")
SETUP_LINES = {
    "version": "version NUMBER",
    "game": "game NAME",
    "players": "players NAME NAME ...",
    "guard": "guard NAME",
    "house": "house RULE VALUE",
    "deck": "deck FOLDER",
    "card": "card NAME COUNT",
    "starter": "starter CARD",
}
# No quoted word holds its own opening quote, or each unclosed one would be read to the end of the line.
_TOKEN = re.compile(
    r"""\s*(?:"((?:[^"]|"")*)"|[“„]([^“”„]*)[”“]"""
    r"""|['\u2018]([^'\u2018\u2019]*)['\u2019](?=\s|#|$)|([^\s#"“”]+))"""
)


@dataclass(frozen=True)
class Record:
    """A game as it was written down, less what was undone."""

    setup: Setup
    moves: list[Move]
    lines: list[int]
    """Where each move stands in the text."""

    def judge(self) -> dict[str, Any]:
        """The state after the last move, with every foul."""
        game, fouls = self.play()
        return game.state() | {"fouls": fouls}

    def play(self) -> tuple[Game, list[dict[str, Any]]]:
        game = new_game(self.setup)
        fouls = [
            {"line": line, **asdict(foul)}
            for line, move in zip(self.lines, self.moves, strict=True)
            for foul in game.push(move)
        ]
        return game, fouls


class _Quoted(str):
    """A word in quotes, which is a name and never a keyword."""


def read_game(text: str, folder: Path = Path()) -> Record:
    """`folder` is where a `deck` line's folder is looked for."""
    header: list[tuple[int, list[str]]] = []
    players: set[str] = set()
    game: Game | None = None
    moves: list[Move] = []
    lines: list[int] = []
    for line, written in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
        with _blaming(line):
            words = _words(written)
        if not words:
            continue
        if game is None and _keyword(words[0]) in SETUP_LINES and not _has_verb(words, players):
            header.append((line, words))
            players.update(map(fold, words[1:]) if fold(words[0]) == "players" else ())
            continue
        game = game or _set_up(header, folder, (line, words[0]))
        with _blaming(line):
            if [_keyword(word) for word in words] != ["undo"]:
                moves.append(_move(words, game))
                lines.append(line)
            elif moves:
                del moves[-1], lines[-1]
            else:
                raise InputError("There is nothing left to undo. Remove this line.")
    return Record((game or _set_up(header, folder, None)).setup, moves, lines)


def write_game(setup: Setup, moves: Iterable[Move] = ()) -> str:
    lines = [f"version {VERSION}", f"game {setup.game}", "players " + " ".join(map(_quoted, setup.players))]
    if setup.guard is not None:
        lines.append(f"guard {_quoted(setup.guard)}")
    lines += [f"house {rule} {_written(value)}" for rule, value in setup.house.items()]
    for player, rules in setup.personal.items():
        lines += [f"house {rule} {_written(value)} for {_quoted(player)}" for rule, value in rules.items()]
    lines += [f"card {_quoted(card)} {count}" for card, count in (setup.counts or {}).items()]
    if setup.starter != UNREAD:
        lines.append(f"starter {_quoted(setup.starter)}")
    return "\n".join([*lines, *(write_move(move, GAMES[setup.game]) for move in moves)]) + "\n"


def _written(value: Value) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else str(value)


def write_move(move: Move, rules: type[Game]) -> str:
    given = {"PLAYER": move.player, "CARD": move.card, "COUNT": move.count, "OWNER": move.owner}
    parts = {field: _quoted(str(value)) for field, value in given.items() if value is not None}
    phrase = _phrase(rules.all_phrases(), move.verb, set(parts))
    parts |= dict(zip(_counted(phrase), map(str, move.counts), strict=True))
    return " ".join(parts.get(part, UNREAD if part.isupper() else part) for part in phrase.split())


def make_move(
    game: Game,
    player: str,
    verb: str,
    card: object = None,
    count: object = None,
    owner: object = None,
    counts: object = None,
) -> Move:
    """A move from its parts as someone typed or tapped them. Parts that its verb lacks are dropped."""
    verb = choose(verb, map(_verb, game.all_phrases()), "move")
    given = {"CARD": card, "COUNT": count, "OWNER": owner}
    phrase = _phrase(game.all_phrases(), verb, {field for field, value in given.items() if value is not None})
    move = Move(
        choose(player, game.people(verb), "player"),
        verb,
        game.card(str(card)) if "CARD" in phrase else None,
        whole_number(count, "A count of cards", LARGEST_COUNT) if "COUNT" in phrase else None,
        choose(str(owner), game.players, "player") if "OWNER" in phrase else None,
        _counts(phrase, counts),
    )
    if verb == Verb.SWAPS and move.owner == move.player:
        raise InputError(f"{move.player} has to change seats with another player.")
    game.check(move)
    return move


def _counted(phrase: str) -> list[str]:
    """The words that stand for a move's `counts`."""
    return [part for part in phrase.split() if part.isupper() and part not in FIELDS]


def _counts(phrase: str, given: object) -> tuple[int, ...]:
    if not (names := _counted(phrase)):
        return ()
    if not isinstance(given, list | tuple) or len(given) != len(names):
        raise InputError(f"This move needs {len(names)} counts: {', '.join(names).lower()}.")
    return tuple(whole_number(count, "A count of cards", LARGEST_COUNT) for count in given)


def _phrase(phrases: Iterable[str], verb: str, fields: set[str]) -> str:
    """The phrase for this verb whose fields are nearest to these."""
    fitting = (phrase for phrase in phrases if _verb(phrase) == verb)
    return min(fitting, key=lambda phrase: len(fields ^ set(filter(str.isupper, phrase.split()))))


@contextmanager
def _blaming(line: int | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {line}: {error}" if line else str(error)) from None


def _words(line: str) -> list[str]:
    words: list[str] = []
    position = 0
    while found := _TOKEN.match(line, position):
        position = found.end()
        words.append(
            found[4] or _Quoted(found[1].replace('""', '"') if found[1] else found[2] or found[3] or "")
        )
    if line[position:].lstrip()[:1] not in ("", "#"):
        raise InputError('A quote is not closed. Write a name with a space like "Aunt May".')
    return words


def _quoted(name: str) -> str:
    if re.fullmatch(r"[\w?-]+", name) and fold(name) not in {*SETUP_LINES, *_verbs(), "undo"}:
        return name
    return '"' + name.replace('"', '""') + '"'


def _keyword(word: str) -> str | None:
    return None if isinstance(word, _Quoted) else fold(word)


def _verb(phrase: str) -> str:
    return " ".join(part for part in phrase.split() if part.islower() and part not in ("to", "from"))


@cache
def _verbs() -> frozenset[str]:
    return frozenset(_verb(it).split()[0] for rules in GAMES.values() for it in rules.all_phrases())


def _has_verb(words: list[str], players: set[str]) -> bool:
    """Whether a line that starts like set-up is the move of a player called Guard, say."""
    return fold(words[0]) in players and len(words) > 1 and _keyword(words[1]) in _verbs()


def _move(words: list[str], game: Game) -> Move:
    meant = []
    for phrase in game.all_phrases():
        parts = dict(zip(phrase.split(), words, strict=False))
        fixed = [_keyword(parts.get(part, "")) == part for part in phrase.split() if part.islower()]
        if not fixed[0]:
            continue
        if all(fixed) and len(words) == len(phrase.split()):
            card, count, owner = map(parts.get, FIELDS[1:])
            counts = [parts[name] for name in _counted(phrase)]
            return make_move(game, parts["PLAYER"], _verb(phrase), card, count, owner, counts)
        meant.append(phrase)
    if _keyword(words[0]) in SETUP_LINES:
        raise InputError("Set-up lines come before all moves. Move this line up.")
    choices = ", ".join(meant or [*game.phrases, "undo"])
    raise InputError(f"Cannot read {' '.join(words)[:80]!r}. Write it as: {choices}.")


def _subject(values: list[str]) -> list[str]:
    """The card or the rule that a set-up line is about, and the player if it names one."""
    return [fold(word) for word in values[:1] + values[3:]]


def _set_up(header: list[tuple[int, list[str]]], folder: Path, first_move: tuple[int, str] | None) -> Game:
    given: dict[str, list[tuple[int, list[str]]]] = {key: [] for key in SETUP_LINES}
    for line, (word, *values) in header:
        key = fold(word)
        with _blaming(line):
            is_personal = key == "house" and len(values) == 4 and _keyword(values[2]) == "for"
            if key != "players" and not is_personal and len(values) != len(SETUP_LINES[key].split()) - 1:
                raise InputError(f"Write this line as: {SETUP_LINES[key]}. A name with a space is quoted.")
            if any(
                key not in ("house", "card") or _subject(old) == _subject(values) for _, old in given[key]
            ):
                raise InputError(f"This {key} line repeats an earlier one. Keep one of them.")
            if key == "card" and len(given[key]) >= MOST_CARD_NAMES:
                raise InputError(f"A deck has {MOST_CARD_NAMES} card names at most.")
            if key == "house" and len(given[key]) >= MOST_HOUSE_RULES:
                raise InputError(f"A game has {MOST_HOUSE_RULES} house rules at most.")
            if key == "version" and whole_number(values[0], "The version", 10**6) > VERSION:
                raise InputError("This game was written by a newer Mothguard. Update Mothguard to read it.")
        given[key].append((line, values))
    for key in ("game", "players"):
        if not given[key]:
            where = f"line {first_move[0]}: before {first_move[1][:60]!r}, the" if first_move else "The"
            raise InputError(f"{where} set-up lacks a {key} line. Add: {SETUP_LINES[key]}.")

    line, (name,) = given["game"][0]
    with _blaming(line):
        rules = GAMES[name := choose(name, GAMES, "game")]
    with _blaming(given["players"][0][0]):
        setup = Setup(name, rules.seat(given["players"][0][1]))
    for line, (deck,) in given["deck"]:
        with _blaming(line):
            if fold(deck) in IN_THE_BOX and not (folder / deck).is_dir():
                setup = replace(setup, counts=known_deck(fold(deck), name).counts)
            else:
                setup = replace(setup, counts=None if fold(deck) == name else read_deck(folder / deck).counts)
    for line, (card, count) in given["card"]:
        with _blaming(line):
            copies = whole_number(count, "A card's count", MOST_COPIES)
            setup = replace(setup, counts={**(setup.counts or {}), fold(card): copies})
    with _blaming(max((line for line, _ in given["deck"] + given["card"]), default=None)):
        game = rules(setup)
    # Each further line is tried on a game of its own, so that an error can name it.
    for line, (word, *values) in header:
        with _blaming(line):
            match fold(word):
                case "guard":
                    game = rules(replace(game.setup, guard=clean_name(values[0])))
                case "house" if values[2:]:
                    personal, player = game.setup.personal, choose(values[3], game.players, "player")
                    own = {**personal.get(player, {}), values[0]: values[1]}
                    game = rules(replace(game.setup, personal={**personal, player: own}))
                case "house":
                    game = rules(replace(game.setup, house={**game.setup.house, values[0]: values[1]}))
                case "starter":
                    game = rules(replace(game.setup, starter=values[0]))
    return game
