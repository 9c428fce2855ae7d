"""Says which seconds of a video could not be seen, and why."""

from referee.messages import joined, message
from vision.table.outages import Blind, Outage, Outages

MOST_LISTED = 12


def clock(t: float) -> str:
    minutes, tenths = divmod(round(t * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def lost_seconds(outages: Outages) -> str:
    """Empty if there were none."""
    lost = outages.so_far
    causes = dict.fromkeys(it.cause for it in lost)
    said = [_says(cause, _listed([it for it in lost if it.cause is cause])) for cause in causes]
    doubt = message("lost.doubt", "Moves in those seconds are guessed, and a cheat may have been missed.")
    return joined(*said, doubt) if lost else ""


def _listed(lost: list[Outage]) -> str:
    longest = sorted(lost, key=lambda it: it.since - it.until)[:MOST_LISTED]
    listed = ", ".join(f"{clock(it.since)}-{clock(it.until)}" for it in lost if it in longest)
    return f"{listed} (+{len(lost) - len(longest)})" if len(lost) > len(longest) else listed


def _says(cause: Blind, when: str) -> str:
    return {
        Blind.DARK: message("lost.dark", "The picture was too dark at {x}.", x=when),
        Blind.BLURRED: message("lost.blurred", "The picture was blurred at {x}.", x=when),
        Blind.FROZEN: message("lost.frozen", "The picture was frozen or missing at {x}.", x=when),
        Blind.NO_TABLE: message("lost.no-table", "I could not see the table at {x}.", x=when),
    }[cause]
