"""What can go wrong while a deck is taught, and what can be done to a saved one."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from models import DECKS
from models.lab.simulator.renderer import card_sprites
from referee.deck import number_on, read_deck
from tests.browser.test_video import CLIP, drop
from tests.support.colour_deck import photograph
from tests.support.helpers import paired, tap
from tests.support.teaching import add_photos, check_screen, likest, open_game_step, settled, shown_in
from vision.decks.sheets import cut_out_page
from vision.networks.number_reader import NumberReader
from web.teaching import lessons

pytestmark = pytest.mark.usefixtures("patient")

SPRITES = card_sprites()
CARDS = {"first": ["1", "1", "2", "3", "ant"], "second": ["7", "7", "8", "4"]}


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Each is searched for cards once. Its numbers are always read, as these tests are about the page."""
    folder, found = tmp_path_factory.mktemp("photos"), {}

    def once(page, detector):
        found[page.tobytes()] = found.get(page.tobytes()) or cut_out_page(page, detector)
        return found[page.tobytes()]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lessons, "cut_out_page", once)
        patch.setattr(NumberReader, "read_copies", lambda _, cards: number_on(likest(cards[0], SPRITES)))
        yield {
            key: photograph(folder / f"{key}.jpg", [SPRITES[it] for it in names])
            for key, names in CARDS.items()
        }


@pytest.fixture
def sheet(page, server, photos):
    """The first photo is in, and its ant has no name yet."""
    open_game_step(page, server)
    tap(page, "Teach your own deck")
    add_photos(page, photos["first"])
    return page


@pytest.fixture
def saved(station):
    """A deck as the first release saved it, with a file of the family's own in it."""
    folder = station.decks.folder / "old"
    for name in ("1", "2", "3", "moth", "back"):
        (folder / name).mkdir(parents=True)
        shutil.copy(read_deck(DECKS / "moths").pictures[name][0], folder / name)
    (folder / "deck.toml").write_text("version = 1\n\n[counts]\n1 = 9\n2 = 8\n3 = 7\nmoth = 6\n")
    (folder / "notes.txt").write_text("From Grandma")
    return folder


def faces(page):
    return page.locator(".by-name .face")


def face(page, name):
    return page.get_by_role("button", name=re.compile(rf"^Face \d+: {re.escape(name)}$"))


def chosen(page, label):
    expect(page.get_by_role("button", name=label)).to_have_attribute("aria-pressed", "true")


def test_new_photos_never_show_earlier_cards_and_starting_over_asks(sheet, server, photos):
    def shown():
        return {
            it.get_attribute("src"): shown_in(it, server, SPRITES) for it in faces(sheet).locator("img").all()
        }

    first = shown()
    tap(sheet, "Start over")
    check_screen(sheet, "start-over")
    tap(sheet, "Cancel")
    assert shown() == first
    tap(sheet, "Start over", "Start over")
    expect(faces(sheet)).to_have_count(0)
    add_photos(sheet, photos["second"])
    second = shown()
    tap(sheet, "Save the deck")
    chosen(sheet, "Our deck · 4")
    tap(sheet, "Teach your own deck")
    add_photos(sheet, photos["first"])
    third = shown()
    assert [sorted(it.values()) for it in (second, third)] == [["4", "7", "8"], ["1", "2", "3", "ant"]]
    assert len({*first, *second, *third}) == 4 + 3 + 4


def test_another_kind_asks_before_names_are_lost(sheet):
    tap(sheet.locator(".which"), "skip → ant")
    expect(face(sheet, "skip → ant")).to_be_visible()
    sheet.get_by_label("Kind of deck").select_option("moths")
    tap(sheet, "Cancel")
    expect(sheet.get_by_label("Kind of deck")).to_have_value("uno")
    expect(face(sheet, "skip → ant")).to_be_visible()
    sheet.get_by_label("Kind of deck").select_option("moths")
    tap(sheet, "Change it")
    expect(face(sheet, "No name yet")).to_be_visible()
    expect(faces(sheet)).to_have_count(4)


def test_saving_warns_of_unnamed_cards_shows_progress_and_happens_once(sheet, station, server):
    sheet.get_by_label("Name of the deck").fill("Uno Jr.")
    tap(sheet, "Save the deck")
    expect(sheet.locator("#sheet-title")).to_have_text("1 card has no name")
    check_screen(sheet, "unnamed")
    tap(sheet, "Cancel")
    tap(sheet.locator(".which"), "skip → ant")
    expect(sheet.locator(".which")).to_be_hidden()
    saves = []
    sheet.on("request", lambda it: "lesson/save" in it.url and saves.append(it))
    with server.app.config["TEACHING"].lock:
        sheet.get_by_role("button", name="Save the deck").evaluate("(it) => [it.click(), it.click()]")
        expect(sheet.locator("dialog [role=status]")).to_have_text("Saving the deck…")
        expect(sheet.get_by_role("progressbar")).to_be_visible()
    chosen(sheet, "Uno Jr. · 5")
    assert (len(saves), [it.name for it in station.decks.folder.iterdir()]) == (1, ["Uno Jr"])


def test_photos_are_summed_up_named_in_errors_and_removed(sheet, photos, tmp_path):
    (tmp_path / "<b>notes.jpg").write_text("no picture")
    add_photos(sheet, tmp_path / "<b>notes.jpg", photos["second"], photos["first"])
    expect(sheet.locator("dialog .finding")).to_have_text(
        [re.compile("^<b>notes.jpg: .* not a picture"), "first.jpg: This photo is in the list already."]
    )
    expect(sheet.locator("dialog [role=status]")).to_have_text("8 cards in the deck.")
    sheet.get_by_text("2 photos. Cards found: 9").tap()
    check_screen(sheet, "photos")
    tap(sheet, "Remove first.jpg")
    expect(sheet.locator(".named b")).to_have_text(["4", "7", "8"])


def test_faces_are_split_joined_and_left_out(sheet, station):
    face(sheet, "1").tap()
    check_screen(sheet, "face")
    tap(sheet, "Not the same")
    expect(face(sheet, "1")).to_have_count(2)
    face(sheet, "1").last.tap()
    tap(sheet, "It is the same as another…")
    check_screen(sheet, "join")
    face(sheet, "1").tap()
    expect(face(sheet, "1")).to_have_text(["\u00d72"])
    sheet.get_by_label("Copies of 2").fill("6")
    sheet.get_by_label("Name of the deck").fill("Emma's UNO")
    tap(sheet, "Save the deck", "Save anyway")
    chosen(sheet, "Emma's UNO · 9")
    deck = read_deck(station.decks.find("Emma's UNO"))
    assert (deck.counts, len(deck.pictures["1"])) == ({"1": 2, "2": 6, "3": 1}, 2)


def test_a_deck_for_the_other_game_stays_in_sight(sheet):
    sheet.get_by_label("Kind of deck").select_option("mbogo")
    for animal in ("lion", "gorilla", "hunter", "trap"):
        tap(sheet.locator(".which"), animal)
        expect(face(sheet, animal)).to_be_visible()
    tap(sheet, "Use the counts of a whole deck", "Save the deck")
    chosen(sheet, "Our deck · 32")
    expect(sheet.locator("#toast")).to_have_text("Our deck is for MBOGO, so that game is chosen now.")
    sheet.locator(".game-tiles button", has_text="Cheat, but do not get caught").tap()
    tap(sheet, "Our deck · 32 · MBOGO")
    expect(sheet.locator(".game-tiles [aria-pressed=true] b")).to_have_text("MBOGO")


def test_a_saved_deck_is_viewed_edited_renamed_and_deleted(saved, page, server, station):
    picture = read_deck(saved).pictures["3"][0].read_bytes()
    open_game_step(page, server)
    tap(page, "old · 30", "Deal", "Menu", "Set up the table", "Next", "Next", "Saved decks")
    check_screen(page, "saved")
    tap(page, "View and edit")
    settled(page)
    check_screen(page, "edit")
    face(page, "3").tap()
    tap(page, "4")
    expect(page.get_by_label("Copies of 4")).to_have_value("7")
    page.get_by_label("Name of the deck").fill("<i>Oma</i>: 1/2?")
    page.get_by_label("Copies of moth").fill("16")
    tap(page, "Save the deck")
    chosen(page, "<i>Oma</i>: 1/2? · 40")
    assert station.table.deck.counts == {"1": 9, "2": 8, "4": 7, "moth": 16}
    assert read_deck(saved).pictures["4"][0].read_bytes() == picture
    assert (saved / "notes.txt").read_text() == "From Grandma"

    tap(page, "Saved decks", "Delete", "Cancel", "Delete")
    assert saved.exists()
    tap(page, "Delete")
    chosen(page, "Mothguard\u2019s own · 60")
    assert (list(station.decks.folder.iterdir()), station.table.deck_name) == ([], "moths")


def test_edits_outlast_a_look_at_another_deck_and_a_bad_count_is_not_saved(saved, page, server):
    def edit(name):
        tap(page, "Saved decks")
        tap(page.locator(".games li", has_text=name), "View and edit")
        settled(page)

    shutil.copytree(saved, saved.with_name("other"))
    open_game_step(page, server)
    edit("old")
    page.get_by_label("Copies of 1").fill("5")
    page.get_by_label("Name of the deck").fill("Oma")
    tap(page, "Close")
    edit("other")
    expect(page.get_by_label("Copies of 1")).to_have_value("9")
    tap(page, "Close")
    edit("old")
    expect(page.get_by_label("Copies of 1")).to_have_value("5")
    page.get_by_label("Copies of moth").fill("250")
    tap(page, "Save the deck")
    expect(page.locator("#toast")).to_have_text("A count is a whole number from 0 to 200.")
    settled(page)
    expect(page.get_by_label("Copies of moth")).to_have_value("250")
    assert read_deck(saved).title == "old"
    page.get_by_label("Copies of moth").fill("25")
    # A tap on a button does not end the typing on an iPad.
    page.get_by_role("button", name="Save the deck").dispatch_event("click")
    expect(page.get_by_role("button", name="Oma · 45")).to_be_visible()
    assert read_deck(saved).counts == {"1": 5, "2": 8, "3": 7, "moth": 25}


def test_the_sheet_takes_a_dropped_photo(sheet, photos):
    dropped = sheet.evaluate_handle(
        """(bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "second.jpg", { type: "image/jpeg" }));
            return dataTransfer;
        }""",
        list(photos["second"].read_bytes()),
    )
    sheet.locator(".lesson").dispatch_event("drop", {"dataTransfer": dropped})
    expect(sheet.locator("summary")).to_have_text("2 photos. Cards found: 9")


def test_a_dropped_photo_leaves_the_open_video_alone(page, server, photos):
    page.goto(server.url)
    drop(page, CLIP)
    expect(page.get_by_text("The game starts at")).to_be_visible()
    was = paired(server).get("/api/video").json["id"]
    drop(page, photos["first"])
    expect(page.locator("#toast")).to_contain_text("first.jpg is not a video")
    expect(page.get_by_text("The game starts at")).to_be_visible()
    assert paired(server).get("/api/video").json["id"] == was


def test_a_renamed_folder_is_followed_and_a_deleted_one_is_missed(sheet, server, station):
    tap(sheet.locator(".which"), "skip → ant")
    expect(sheet.locator(".which")).to_be_hidden()
    tap(sheet, "Use the counts of a whole deck", "Save the deck")
    chosen(sheet, "Our deck · 32")
    renamed = station.decks.find("Our deck").rename(station.decks.folder / "Holiday")
    sheet.reload()
    chosen(sheet, "Holiday · 32")
    shutil.rmtree(renamed)
    sheet.reload()
    expect(sheet.locator(".form .finding")).to_have_text("The deck Holiday is gone. Pick another.")
    tap(sheet, "Deal")
    expect(sheet.locator("#problem")).to_contain_text("is gone")
    assert (station.table, paired(server).get("/api/games").json) == (None, [])


def test_a_dutch_screen_has_dutch_cards_and_errors(saved, page, server, photos, tmp_path):
    open_game_step(page, server)
    page.evaluate("import('/static/lib/storage.js').then((it) => it.keep('language', 'nl'))")
    page.reload()
    tap(page, "Leer je eigen kaarten aan")
    (tmp_path / "scan.pdf").write_text("%PDF-1.7 and no more")
    add_photos(page, photos["first"], tmp_path / "scan.pdf")
    expect(page.locator("dialog .finding")).to_contain_text("scan.pdf: Dit bestand is beschadigd")
    check_screen(page, "dutch")
    tap(page.locator(".which"), "sla over → mier")
    page.get_by_label("Aantal van sla over → mier").fill("999")
    page.get_by_label("Naam van de kaarten").fill("OLD")
    expect(page.locator("#toast")).to_have_text("Een aantal is een heel getal van 0 tot 200.")
    page.get_by_label("Aantal van sla over → mier").fill("9")
    tap(page, "Bewaar de kaarten")
    expect(page.locator("#toast")).to_have_text("Er zijn al kaarten met de naam OLD. Kies een andere naam.")
    assert not re.search(r"\b(ant|spider|moth|cockroach|cards?)\b", page.locator("dialog").inner_text())
