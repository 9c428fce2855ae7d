"""The cards and fouls of False Moths."""

from enum import StrEnum

COCKROACH, SPIDER, ANT, MOTH = SPECIALS = ("cockroach", "spider", "ant", "moth")


class MothsRule(StrEnum):
    TOO_LOW = "too-low"
