"""The short name of `python -m models.lab.evaluation.photos`."""

from models.lab.evaluation.photos import main

if __name__ == "__main__":
    main()
