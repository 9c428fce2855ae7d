"""The short name of `python -m models.lab.training.detector`."""

from models.lab.training.detector import main

if __name__ == "__main__":
    main()
