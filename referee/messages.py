"""Sentences that a page can show in another language: English text that knows its id and its values."""

from typing import TypedDict


class Part(TypedDict):
    id: str | None
    """None for plain text, such as a sentence in an old log."""
    values: dict[str, str]
    text: str


class Message(str):
    parts: list[Part]

    def __str__(self) -> str:
        """So that `str(error)` keeps the ids."""
        return self


def message(id: str, english: str, /, **values: object) -> Message:
    """Other languages have `id` under "said" in their texts. A `card` or `seen` is translated as a card."""
    named = {name: str(value) for name, value in values.items()}
    return from_parts([{"id": id, "values": named, "text": english.format_map(named)}])


def joined(*texts: str) -> Message:
    return from_parts([part for text in texts for part in parts_of(text)])


def parts_of(text: str | None) -> list[Part]:
    if isinstance(text, Message):
        return text.parts
    return [{"id": None, "values": {}, "text": text}] if text else []


def from_parts(parts: list[Part]) -> Message:
    whole = Message(" ".join(part["text"] for part in parts))
    whole.parts = parts
    return whole
