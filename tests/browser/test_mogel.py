"""The boxed game by taps: from the wizard, through each action card, to the points of the evening."""

from playwright.sync_api import expect

from tests.support.helpers import seat, table_without_camera, tap
from tests.support.screens import enter

NAMES = ["Ann", "Bo", "Cas"]


def choose_game(page, server, by_taps, onward):
    page.goto(server.url)
    tap(page, by_taps, onward)
    for index, name in enumerate(NAMES):
        page.locator(".names input").nth(index).fill(name)
    tap(page, onward)
    return page.locator(".game-tiles button")


def test_a_round_is_played_by_taps(station, server, page):
    tiles = choose_game(page, server, "No camera: by taps", "Next")
    expect(page.get_by_role("button", name="· 71")).to_have_count(0)
    tiles.filter(has_text="Cheating Moth").tap()
    page.locator("#next").tap()
    tap(page, "Start", "3")
    action, sheet = page.locator("#action"), page.locator("#sheet")

    def play(player, card):
        expect(page.locator("#stage h1")).to_contain_text(player)
        tap(page.locator("#stage"), "Play")
        tap(sheet, card)

    def counts(*cards):
        for name, count in zip(NAMES, cards, strict=True):
            expect(seat(page, name).locator(".count")).to_have_text(str(count))

    expect(page.locator("#advice")).to_have_text("Play 2 or 4, or draw.")
    play("Ann", "spider 4")
    expect(action).to_contain_text("Who gets a card from Ann?")
    tap(action, "Cas")
    counts(6, 8, 9)
    play("Bo", "ant 5")
    tap(action, "Everyone")
    counts(7, 7, 10)
    tap(page, "Undo")
    counts(6, 7, 9)
    tap(page, "Redo")
    counts(7, 7, 10)
    play("Cas", "mosquito 1")
    tap(action, "Bo")
    counts(6, 9, 8)
    play("Ann", "cockroach 2")
    tap(action, "Cas")
    tap(sheet, "2")
    counts(5, 9, 7)
    play("Bo", "moth 3")
    expect(page.locator("#alert")).to_contain_text("Only the guard may play a moth")
    tap(page, "Caught")
    expect(page.locator("#chore")).to_contain_text("Bo, take your card back, and get one from the guard.")
    tap(page, "I have it")
    counts(4, 9, 7)

    enter(station, ("Cas", "shows", None, 0))
    tap(page.locator("#stage"), "Cas wins")
    scores = page.locator(".evening")
    expect(scores).to_contain_text("Round 1 of 3")
    tap(page, "Count the cards of Ann", "Plain cards: one more", "Moths: one more", "11 points")
    expect(scores.locator("tr").nth(1)).to_have_text("Ann1111")
    tap(page, "Count the cards of Ann", "Action cards: one more", "16 points")
    expect(scores.locator("tr").nth(1)).to_have_text("Ann1616")
    assert station.umpire.match.text().endswith("caught Bo\nCas shows 0\nAnn holds 1 1 1\n")
    tap(page, "Rematch")
    expect(sheet).to_contain_text("Not counted yet: Bo")
    tap(page, "Rematch")
    expect(seat(page, "Cas")).to_contain_text("Guard")
    expect(seat(page, "Ann")).to_contain_text("16 points")
    tap(page, "Rules")
    expect(sheet).to_contain_text("1 and 5 are neighbours")


def test_the_dutch_wizard_tells_the_box_from_our_game(station, server, new_page):
    tiles = choose_game(new_page(locale="nl-NL"), server, "Geen camera: tikken", "Volgende")
    ours, box = tiles.filter(has_text="Valse Motten").first, tiles.filter(has_text="Valse Motten (de doos)")
    expect(ours).to_contain_text("Onze eigen kaarten, 1 tot 10: gelijk of hoger")
    expect(box).to_contain_text("Getallen 1 tot 5: één hoger of lager")
    expect(box.locator(".glance.dark")).to_be_visible()


def test_the_last_round_names_the_winners_of_the_evening(station, server, page):
    station.lay_table(table_without_camera("mogel", NAMES, guard="Ann"))
    page.goto(server.url)
    for index, (winner, costs) in enumerate([("Ann", (2, 4)), ("Bo", (1, 4)), ("Cas", (1, 0))]):
        if index:
            tap(page, "Rematch")
            expect(page.locator("#stage h1")).to_be_visible()
        with station.changing():
            station.umpire.match.start("3")
        enter(station, (winner, "shows", None, 0))
        tap(page.locator("#stage"), f"{winner} wins")
        expect(page.locator(".evening")).to_contain_text(f"Round {index + 1} of 3")
        for loser, cost in zip([it for it in NAMES if it != winner], costs, strict=True):
            enter(station, (loser, "holds", None, None, None, (cost, 0, 0)))
    expect(page.locator(".evening h2")).to_have_text("Ann & Bo win the evening!")
    tap(page, "Count the cards of Bo in round 1", *["Plain cards: one fewer"] * 2)
    expect(page.get_by_role("button", name="0 points")).to_be_disabled()
    tap(page, *["Plain cards: one more"] * 9, "9 points")
    expect(page.locator("#sheet")).to_contain_text("Bo can hold 8 at most")
    tap(page, "It is right")
    expect(page.locator(".evening h2")).to_have_text("Ann wins the evening!")


def test_the_card_for_a_wrong_accusation_cannot_be_drawn_twice(station, screens):
    station.lay_table(table_without_camera("mogel", NAMES, guard="Ann"), dealt=True)
    (page,) = screens(1)
    tap(seat(page, "Bo"), "Accuse")
    tap(page, "Innocent")
    expect(page.locator("#chore")).to_contain_text("Ann, draw from the pile: 1")
    expect(page.get_by_role("button", name="Draw", exact=True)).to_have_count(0)
    tap(page, "Done")
    expect(seat(page, "Ann").locator(".count")).to_have_text("9")
