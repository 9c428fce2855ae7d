"""`mothguard bench`: each way through one clip runs in a process of its own, for its own memory."""

from web.commands.bench.command import run

__all__ = ["run"]
