"""The one error that reaches a user as it is."""


class InputError(Exception):
    """Something that the user gave cannot be used. The message names the cause and the cure."""
