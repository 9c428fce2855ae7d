from models.synthetic.mbogo_art.deck import COUNTS, SHIPPED, draw_card
from models.synthetic.moths_deck import write_deck

if __name__ == "__main__":
    write_deck(SHIPPED, COUNTS, draw_card)
