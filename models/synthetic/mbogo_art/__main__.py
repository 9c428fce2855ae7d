from models.synthetic.mbogo_art.deck import SHIPPED, write_deck

if __name__ == "__main__":
    write_deck(SHIPPED)
