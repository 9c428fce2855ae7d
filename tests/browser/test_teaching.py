"""A whole deck is taught in the page from photos of spread cards, and a game is played with it."""

from dataclasses import replace

import cv2
import numpy as np
from playwright.sync_api import expect

from models.evaluation.cards_on_table import lay_out
from models.simulator.moths.demo_game import STAGE, ActedGame
from models.simulator.renderer import card_sprites
from models.sprites import furniture
from referee.games.moths.rules import Moths
from referee.rules.registry import stands_for
from tests.browser.test_setup import type_names
from tests.support.helpers import PATIENT, tap


def test_sixty_cards_in_four_photos_and_then_a_game(station, server, page, tmp_path):
    rng, sprites = np.random.default_rng(1), card_sprites()
    cards = [*rng.permutation([card for card, count in Moths.own_deck.items() for _ in range(count)]), "back"]
    photos = [tmp_path / f"IMG_{number}.jpg" for number in range(4)]
    for path, names in zip(photos, np.array_split(cards, 4), strict=True):
        table = furniture.wood(rng, (800, 600), (70, 110, 160))
        cv2.imwrite(
            str(path), lay_out(rng, [sprites[name] for name in names], 170, 4, 10, 0.3, table)[0].picture
        )
    page.goto(server.url)
    tap(page, "No camera: by taps", "Next")
    type_names(page, list(STAGE.seats))
    tap(page, "Next", "Teach your own deck")
    page.get_by_label("Kind of deck").select_option("moths")
    page.locator("input[type=file]").set_input_files(photos)
    expect(page.locator("dialog [role=status]")).to_contain_text(
        "In all: 61 cards, 15 different", timeout=3 * PATIENT
    )
    for number, name in enumerate(dict.fromkeys(cards), 1):
        page.get_by_label(f"Name of face {number}", exact=True).select_option(name)
    page.reload()
    tap(page, "Teach your own deck")
    expect(page.get_by_label("Name of face 1", exact=True)).to_have_value(cards[0])
    page.get_by_label("Name of the deck").fill("Zoë's")
    tap(page, "Save the deck")
    expect(page.get_by_role("button", name="zoë's · 60")).to_have_attribute("aria-pressed", "true")
    tap(page, "Deal")
    expect(page.locator("#stage h1")).to_have_text("Dealing")
    assert (station.table.deck.counts, station.table.deck_name[-5:]) == (Moths.own_deck, "zoë's")

    station.lay_table(replace(station.table, layout=STAGE.layout), dealt=True, new_game=True)
    game = ActedGame(2)
    for frame in game.frames():
        station.see(frame)
        if frame.t > 11:
            break
    true = [(it["player"], it["card"]) for it in game.truth if it["event"] == "play" and it["t"] < 10]
    assert (
        [(it.move.player, it.move.card) for it in station.umpire.match.now.steps if it.move.card][: len(true)]
        == true
        != []
    )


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
