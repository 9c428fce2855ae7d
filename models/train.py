"""The short name of `python -m models.training.detector`."""

from models.training.detector import main

if __name__ == "__main__":
    main()
