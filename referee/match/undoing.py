"""Which of a log's entries stand, after every Undo and Redo, and what those two would do next."""

import copy

from referee.match.entries import (
    Accused,
    Answer,
    Answered,
    CalledOff,
    Confirmed,
    Corrected,
    Entry,
    HelpSet,
    Moved,
    Removed,
    Revealed,
    Undone,
)


def is_deed(entry: Entry) -> bool:
    """What a person would call a thing done. An alert that comes or lapses is none, nor a better look."""
    if entry.part_of is not None:
        return False
    match entry.body:
        case Removed(by="camera") | Accused(binding=True):
            return False
        case Corrected(by=by):
            return by == "tap"
        case Answered(verdict):
            return verdict != Answer.LAPSED
    return isinstance(entry.body, Moved | Removed | Accused | CalledOff | Confirmed)


class Undoing:
    def __init__(self, entries: list[Entry]) -> None:
        done: list[Entry] = []
        redoable: list[Entry] = []
        undone: set[int] = set()
        for entry in entries:
            if isinstance(entry.body, Undone):
                source, target = (done, redoable) if entry.body.undone else (redoable, done)
                if [it.id for it in source[-1:]] != [entry.body.entry]:
                    raise ValueError("What it undoes is not the last thing done.")
                target.append(source.pop())
                undone ^= {entry.body.entry}
            elif isinstance(entry.body, Revealed):
                done, redoable = [], []
            elif isinstance(entry.body, Removed) and entry.body.by == "camera":
                done = [it for it in done if it.id != entry.body.step]
            elif is_deed(entry):
                done.append(entry)
                redoable.clear()
        self.to_undo = done[-1] if done else None
        self.to_redo = redoable[-1] if redoable else None
        self.standing = [
            entry
            for entry in entries
            if entry.id not in undone
            and entry.part_of not in undone
            and not (isinstance(entry.body, HelpSet) and entry.body.because in undone)
        ]

    def after(self, entry: Entry) -> "Undoing":
        """With one more entry, which is no Undo, Redo or `Revealed`."""
        new = copy.copy(self)
        new.standing = [*self.standing, entry]
        if is_deed(entry):
            new.to_undo, new.to_redo = entry, None
        return new
