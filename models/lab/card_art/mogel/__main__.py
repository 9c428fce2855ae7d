from models.lab.card_art.mogel.deck import SHIPPED, draw_card
from models.lab.card_art.moths.deck import write_deck
from referee.games.mogel.cards import DECK

if __name__ == "__main__":
    write_deck(SHIPPED, DECK, lambda name, _low_ink: draw_card(name), low_ink=False)
