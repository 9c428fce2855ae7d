"""The short name of `python -m models.evaluation.photos`."""

from models.evaluation.photos import main

if __name__ == "__main__":
    main()
