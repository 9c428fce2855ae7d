from models.lab.card_art.mbogo.deck import COUNTS, SHIPPED, draw_card
from models.lab.card_art.moths.deck import write_deck

if __name__ == "__main__":
    write_deck(SHIPPED, COUNTS, draw_card)
