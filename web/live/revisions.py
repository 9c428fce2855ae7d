"""The lock on the game, and the count of changes for which a page waits."""

import threading


class Revisions:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        """Held for every use of the log and the game, so that there is one writer at a time."""
        self.number = 0
        self.closed = False
        self._shown: object = None

    def moves_on(self, shown: object, forced: bool) -> bool:
        """Only for what a page may see, as a new number would give a secret away. Call it under the lock."""
        if shown == self._shown and not forced:
            return False
        self._shown, self.number = shown, self.number + 1
        self.lock.notify_all()
        return True

    def wait(self, after: int | None, patience: float) -> None:
        """Up to `patience` seconds, for a number other than `after`. Call it under the lock."""
        self.lock.wait_for(lambda: self.number != after or self.closed, patience)

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.lock.notify_all()
