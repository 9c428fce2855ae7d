"""What to say when the picture is one in which Mothguard cannot work."""

from referee.messages import message
from vision.pipeline import Blind

SAYS = {
    Blind.DARK: message("camera.dark", "The picture is too dark to see anything. Switch a lamp on."),
    Blind.NO_CARDS: message("camera.no-card-yet", "Waiting to see a card on the piles."),
    Blind.NO_HANDS: message(
        "camera.no-hands",
        "I have seen no hands for a while. Point the camera at the whole table and its players.",
    ),
}
