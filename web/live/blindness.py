"""Says why nothing at all can be seen."""

from referee.messages import message
from vision.table.outages import Blind

SAYS = {
    Blind.DARK: message("camera.dark", "The picture is too dark to see anything. Switch a lamp on."),
    Blind.BLURRED: message("camera.blurred", "The picture is blurred. Wipe the lens, or lock the focus."),
    Blind.FROZEN: message("camera.frozen", "The picture stands still. Check the camera's cable or Wi-Fi."),
    Blind.NO_TABLE: message(
        "camera.no-table",
        "I cannot find the table in the picture. Put the camera back, or set the table up again.",
    ),
    Blind.NO_CARDS: message("camera.no-card-yet", "Waiting to see a card on the piles."),
    Blind.NO_HANDS: message(
        "camera.no-hands",
        "I have seen no hands for a while. Point the camera at the whole table and its players.",
    ),
}
