"""How commands word what they print."""

import sys


def complain(problem: object) -> int:
    print(f"mothguard: {problem}", file=sys.stderr)
    return 1


def count(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"
