"""The errors that reach a user as they are."""


class InputError(Exception):
    """Something that the user gave cannot be used. The message names the cause and the cure."""


class NewerFormat(InputError):
    """A later Mothguard wrote it. It is left untouched, and nothing takes its place."""
