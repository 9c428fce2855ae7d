"""Whole decks are taught in the page: from photos of spread cards, or while a game is played."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pytest
from playwright.sync_api import expect

from models.lab.simulator.moths.demo_game import STAGE, ActedGame
from models.lab.simulator.renderer import card_sprites
from referee.deck import read_deck
from referee.games.moths.rules import Moths
from referee.rules.registry import stands_for
from tests.support.colour_deck import WHOLE, photograph, sprite
from tests.support.flat_games import demo_table
from tests.support.helpers import tap
from tests.support.teaching import add_photos, asked_about, check_screen, likest, open_game_step
from vision.images.pixels import read_picture
from web.live.deck_changes import read_saved_table

pytestmark = pytest.mark.usefixtures("patient")


def plays(station):
    return [(it.move.player, it.move.card) for it in station.umpire.match.now.steps if it.move.card]


def true_plays(game, until):
    return [(it["player"], it["card"]) for it in game.truth if it["event"] == "play" and it["t"] < until]


def test_sixty_cards_in_four_photos_and_then_a_game(station, server, page, tmp_path):
    rng, sprites = np.random.default_rng(1), card_sprites()
    cards = [*rng.permutation([card for card, count in Moths.own_deck.items() for _ in range(count)]), "back"]
    photos = [
        photograph(tmp_path / f"IMG_{number}.jpg", [sprites[name] for name in names], number)
        for number, names in enumerate(np.array_split(cards, 4))
    ]
    open_game_step(page, server)
    tap(page, "Teach your own deck")
    page.get_by_label("Kind of deck").select_option("moths")
    add_photos(page, *photos)
    expect(page.locator("summary")).to_have_text("4 photos. Cards found: 61")
    expect(page.locator(".by-name .face")).to_have_count(15)
    while card := asked_about(page, server, sprites):
        answer(page, card)
    page.reload()
    tap(page, "Teach your own deck")
    expect(page.locator("dialog [role=status]")).to_have_text("60 cards in the deck.")
    page.get_by_label("Name of the deck").fill("Zoë's")
    tap(page, "Save the deck")
    expect(page.get_by_role("button", name="Zoë's · 60")).to_have_attribute("aria-pressed", "true")
    tap(page, "Deal")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    assert (station.table.deck.counts, station.table.deck_name[-5:]) == (Moths.own_deck, "Zoë's")

    station.lay_table(replace(station.table, layout=STAGE.layout), dealt=True, new_game=True)
    game = ActedGame(2)
    for frame in game.frames():
        station.see(frame)
        if frame.t > 11:
            break
    true = true_plays(game, 10)
    assert plays(station)[: len(true)] == true != []


def answer(page, card):
    """Taps the answer that ends in this card's name, and waits for the next question."""
    question = page.locator(".which").element_handle()
    button = page.locator(".which").get_by_role("button", name=re.compile(rf"(^|\s){card}$"))
    if not button.count():
        tap(page, "Another…")
    button.tap()
    question.wait_for_element_state("hidden")


def test_a_whole_uno_deck_takes_at_most_fifteen_taps(station, server, page, tmp_path):
    order = np.random.default_rng(0).permutation(len(WHOLE))
    photos = [
        photograph(tmp_path / f"IMG_{seed}.jpg", [sprite(*WHOLE[it]) for it in part], seed, 5, np.pi)
        for seed, part in enumerate(np.array_split(order, 6))
    ]
    faces = {face: sprite(*face) for face in WHOLE}
    open_game_step(page, server)
    page.evaluate("window.taps = 0; addEventListener('pointerdown', () => (window.taps += 1), true)")
    tap(page, "Teach your own deck")
    add_photos(page, *photos)
    check_screen(page, "question")
    while face := asked_about(page, server, faces):
        answer(page, stands_for("uno", face[1]))
    expect(page.locator("dialog [role=status]")).to_have_text("108 cards in the deck.")
    tap(page, "Save the deck")
    expect(page.get_by_role("button", name="Our deck · 108")).to_have_attribute("aria-pressed", "true")
    print("Taps:", taps := page.evaluate("window.taps"))
    assert 2 <= taps <= 15

    deck = read_deck(station.decks.find("Our deck"))
    assert deck.counts == {"0": 4} | dict.fromkeys([*"123456789", "cockroach", "spider", "ant", "moth"], 8)
    saved = {(name, likest(read_picture(it), faces)) for name, paths in deck.pictures.items() for it in paths}
    assert saved == {(stands_for("uno", sign), (colour, sign)) for colour, sign in faces}


def test_a_deck_is_learnt_while_playing_and_kept_for_next_time(station, server, page):
    game, sprites = ActedGame(2), card_sprites()
    station.lay_table(demo_table())
    frames = game.frames()
    station.camera_thread.frame = next(frames)
    page.goto(server.url)
    tap(page, "Menu", "Set up the table")
    for step in ("table", "players", "game"):
        tap(page, "Next")
        expect(page.locator(f".step.{step}")).to_be_visible()
    tap(page, "Learn our cards while we play")
    check_screen(page, "learn")
    tap(page, "Other cards, for False Moths")
    expect(page.get_by_role("button", name="Our deck · 60")).to_have_attribute("aria-pressed", "true")
    tap(page, "Next", "Deal")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    assert station.table.deck.pictures == {}

    station.lay_table(station.table, dealt=True, new_game=True)
    asked = []
    for frame in takewhile(lambda it: it.t < 11, frames):
        station.see(frame)
        for card in list(station.learner.waiting):
            asked.append(name := likest(card.face.cut.card, sprites))
            expect(page.locator("#new-card img")).to_have_attribute("src", f"/api/new-cards/{card.id}.jpg")
            expect(page.locator("#alert")).to_be_hidden()
            if name.isdecimal():
                expect(page.locator("#new-card .primary")).to_have_text(name)
            if len(asked) == 2:
                check_screen(page, "new-card")
            tap(page.locator("#new-card"), name)
            expect(page.locator("#new-card")).to_be_hidden()
    true = true_plays(game, 9)
    assert plays(station)[: len(true)] == true != []
    assert asked == list(dict.fromkeys(["2", *(card for _, card in plays(station))]))
    kept = read_saved_table(station).deck
    assert ({*kept.pictures}, kept.counts) == ({*asked}, Moths.own_deck)


def test_a_preset_maps_what_is_printed_to_false_moths():
    assert [stands_for("uno", it) for it in ("Draw-Two", "wild", "7", "back")] == [
        "cockroach",
        "moth",
        "7",
        "back",
    ]
    for preset in Moths.shop_decks.values():
        assert Moths.suits(dict.fromkeys(preset.values(), 4)) and {"ant", "cockroach", "moth", "spider"} < {
            *preset.values()
        }
