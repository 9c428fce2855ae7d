"""`mothguard deck print`, `deck learn` and `deck check`."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from models import MATCHER, NUMBERS
from referee.deck import BACK, MOST_PICTURES, card_name
from referee.errors import InputError
from referee.rules.registry import stands_for
from vision.decks.check import check_deck
from vision.decks.drawings import likenesses
from vision.decks.group_faces import group_faces
from vision.decks.pages import read_pages
from vision.decks.sheets import cut_out_page
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader
from web.commands.output import complain, count
from web.commands.progress import counted, say
from web.printing import deck_pdf
from web.storage import deck_writer
from web.storage.deck_file import open_deck
from web.storage.table_file import deck_named
from web.teaching.kinds import find_kind
from web.teaching.naming import Clue, Naming


def run(options: Namespace) -> int:
    if options.job == "print":
        return _print(options)
    detector, matcher = Detector(options.weights, options.device), Matcher(MATCHER)
    if options.job == "learn":
        return _learn(options, detector, matcher)
    if (folder := deck_named(options.deck)[1].folder) is None:
        raise InputError(
            f"{options.deck} is read without pictures, so there are none to check. "
            f"Try it on a photo: mothguard look photo.jpg --deck {options.deck}"
        )
    _report(folder, detector, matcher, options.json)
    return 0


def _print(options: Namespace) -> int:
    out = options.out or Path(f"{options.game}.pdf")
    out.write_bytes(deck_pdf(options.game, options.paper, options.low_ink, options.language))
    print(f"Wrote {out}. Print it two-sided, flipped on the long edge, at actual size.")
    return 0


def _learn(options: Namespace, detector: Detector, matcher: Matcher) -> int:
    typed = [card_name(name) for name in options.names.strip(", ").split(",")] if options.names else None
    deck_writer.check_place(options.out, options.replace)
    photos = deck_writer.list_photos(options.photos)
    if not 0 < len(photos) <= MOST_PICTURES:
        raise InputError(
            f"That is {count(len(photos), 'photo')}. Name 1 to {MOST_PICTURES}, or their folder."
        )
    status, cards = 0, []
    for photo, folder in counted(photos, "photos"):
        try:
            pages = [cut_out_page(page, detector) for page in read_pages(photo)]
        except InputError as error:
            status = complain(error)
            continue
        cuts, left_out = [cut for page, _ in pages for cut in page], sum(it for _, it in pages)
        if left_out or not cuts:
            found = (
                f"I left out {count(left_out, 'card')} that is covered or cut off"
                if left_out
                else "I find no card"
            )
            status = complain(f"{photo}: {found}. Lay the cards apart on a plain table, all in the picture.")
        if not options.json:
            say(f"{photo}: {count(len(cuts), 'card')}")
        cards += [deck_writer.Taught(cut, deck_writer.name_from(photo, folder, len(cuts))) for cut in cuts]
        if len(cards) > MOST_PICTURES:
            raise InputError(f"These photos show over {MOST_PICTURES} cards. Photograph each card once.")
    if not cards:
        raise InputError("No photo shows a whole card, so no deck was made.")
    groups = group_faces([card.cut.card for card in cards], matcher, NumberReader(NUMBERS))
    names = deck_writer.name_cards(cards, groups, typed)
    names = [stands_for(options.preset, name) for name in names] if options.preset else names
    if options.preset and not typed:
        names = _suggested(options.preset, cards, groups, names)
    deck_writer.write_deck(options.out, cards, groups, names)
    _report(options.out, detector, matcher, options.json)
    if not options.json:
        print(f"See {options.out / deck_writer.OVERVIEW}.")
        if not typed and any(name.startswith(deck_writer.UNNAMED) for name in names):
            print("To name the faces in that order, run this again with: --replace --names FIRST,SECOND,...")
    return status


def _suggested(
    preset: str, cards: list[deck_writer.Taught], groups: list[list[int]], names: list[str]
) -> list[str]:
    """`names`, with those filled in that no file gave and that the faces themselves tell."""
    kind, numbers = find_kind(preset), NumberReader(NUMBERS)
    faces = [[cards[index].cut.card for index in group] for group in groups]
    given = [next((names[index] for index in group if cards[index].name), None) for group in groups]
    clues = [Clue(len(it), numbers.read_copies(it), name) for it, name in zip(faces, given, strict=True)]
    firsts = [it[0] for it in faces]
    told = Naming(kind, clues, likenesses(firsts, firsts, kind.part)).names
    found = {index: name for face, name in told.items() if given[face] is None for index in groups[face]}
    return [found.get(index, name) for index, name in enumerate(names)]


def _report(folder: Path, detector: Detector, matcher: Matcher, as_json: bool) -> None:
    deck = open_deck(folder)
    problems = check_deck(deck, detector, matcher)
    if as_json:
        report: dict[str, Any] = {"deck": folder, "counts": deck.counts, "back": BACK in deck.pictures}
        print(json.dumps(report | {"problems": [asdict(problem) for problem in problems]}, default=str))
        return
    for problem in problems:
        print(problem.says)
    found = count(len(problems), "problem") if problems else "no problems"
    print(
        f"{folder}: {count(sum(deck.counts.values()), 'card')}, {count(len(deck.counts), 'name')}, {found}."
    )
