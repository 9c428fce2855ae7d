"""Who is who, from game to game. A name means whoever was last called that."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from referee.game import Setup
from referee.match.details import Person
from referee.match.log import DAMAGE, Log
from referee.match.renaming import with_last_names
from referee.rules.game_text import read_game
from referee.spelling import fold


def everyone(setup: Setup) -> list[str]:
    """The players, and a guard who does not play."""
    return list(dict.fromkeys(filter(None, (*setup.players, setup.guard))))


def _last_names(log: Log) -> dict[str, str]:
    """By id, folded. Whoever played last comes last."""
    names: dict[str, str] = {}
    for _, details in sorted(log.details.items()):
        for person in details.people:
            names.pop(person.id, None)
            names[person.id] = person.name
    return {person: fold(name) for person, name in names.items()}


def _called(name: str, known: Mapping[str, str], but: Collection[str]) -> str | None:
    return next((it for it in reversed(list(known)) if known[it] == fold(name) and it not in but), None)


def _identified(names: Iterable[str], known: Mapping[str, str], seated: Iterable[str] = ()) -> list[Person]:
    people, taken = [], set(seated)
    for name in names:
        unused = (f"{fold(name)} {n}" if n else fold(name) for n in count())
        person = _called(name, known, taken) or next(
            it for it in unused if it not in known and it not in taken
        )
        people.append(Person(person, name))
        taken.add(person)
    return people


def people_for(log: Log, names: Sequence[str]) -> tuple[Person, ...]:
    """Of a new game."""
    return tuple(_identified(names, _last_names(log)))


def rename(log: Log, game: int, names: Mapping[str, str], newcomers: Collection[str]) -> None:
    """Those of the new names that are not `newcomers` are corrections."""
    for seat, person in enumerate(log.details[game].people):
        if (name := names.get(person.name)) is None:
            continue
        known, people = _last_names(log), list(log.details[game].people)
        seated = [it.id for it in people]
        if name in newcomers:
            (people[seat],) = _identified([name], known, seated)
        else:
            people[seat] = Person(person.id, name)
        log.set_details({game: replace(log.details[game], people=tuple(people))})
        if name not in newcomers and (meant := _called(name, known, seated)):
            _merge(log, person.id, meant)


def _merge(log: Log, mistyped: str, meant: str) -> None:
    """A slip of the finger had made two players of one. Two who have played together stay two."""
    theirs = {game: it for game, it in log.details.items() if any(p.id == mistyped for p in it.people)}
    if not any(person.id == meant for it in theirs.values() for person in it.people):
        log.set_details(
            {
                game: replace(
                    it, people=tuple(p._replace(id=meant) if p.id == mistyped else p for p in it.people)
                )
                for game, it in theirs.items()
            }
        )


def identify_earlier_players(log: Log) -> None:
    """Earlier releases kept names alone, and counted a game for the names with which it ended."""
    known, changed = _last_names(log), {}
    for game, details in sorted(log.details.items()):
        if not details.people:
            with suppress(*DAMAGE):
                setup, _ = with_last_names(read_game(details.setup).setup, log.entries(game, "rename"))
                people = _identified(everyone(setup), known)
                known |= {it.id: fold(it.name) for it in people}
                changed[game] = replace(details, people=tuple(people))
    log.set_details(changed)
