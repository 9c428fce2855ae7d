"""What a family does at a table and tidy players do not. Each can be switched on alone."""

from enum import StrEnum


class Habit(StrEnum):
    BOTH_HANDS = "both-hands"
    HAND_AT_CHIN = "hand-at-chin"
    HAND_IN_LAP = "hand-in-lap"
    FAN_AT_CHEST = "fan-at-chest"
    FAN_FACE_DOWN = "fan-face-down"
    CHANGING_HANDS = "changing-hands"
    LOOSE_CARDS = "loose-cards"
    CARD_HOLDER = "card-holder"

    TOSSING = "tossing"
    LOOSE_PILE = "loose-pile"
    SLIDING_DRAWS = "sliding-draws"
    STARTING_EARLY = "starting-early"
    SECOND_THOUGHTS = "second-thoughts"
    TIDYING = "tidying"
    QUICK_TWINS = "quick-twins"
    MISSING_THE_PILE = "missing-the-pile"
    DRAWING_FOR_OTHERS = "drawing-for-others"
    MOVING_THE_PILE = "moving-the-pile"

    SNACKS = "snacks"
    PHONE = "phone"
    NAPKINS = "napkins"
    TABLET = "tablet"
    POINTING = "pointing"
    DRINKING = "drinking"
    STANDING_UP = "standing-up"
    LEAVING = "leaving"
    ONLOOKER = "onlooker"
    PET = "pet"

    FLICK = "flick"
    KEPT_BACK = "kept-back"
    UNDER_THINGS = "under-things"
    UNDER_THE_STOCK = "under-the-stock"
    IN_CLOTHES = "in-clothes"


Habits = frozenset[Habit]
NO_HABITS: Habits = frozenset()
CHEATING: Habits = frozenset(
    {Habit.FLICK, Habit.KEPT_BACK, Habit.UNDER_THINGS, Habit.UNDER_THE_STOCK, Habit.IN_CLOTHES}
)
HONEST: Habits = frozenset(Habit) - CHEATING
