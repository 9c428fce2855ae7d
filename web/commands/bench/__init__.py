"""`mothguard bench`: each way through one clip runs in a process of its own, for its own memory."""

from argparse import Namespace


def run(options: Namespace) -> int:
    # Not above, or each of those processes would also load what the others need.
    from web.commands.bench import command

    return command.run(options)
