"""Phrases for messages."""


def quantity(number: float, noun: str) -> str:
    """Such as "1 new file" or "2.5 points". The noun's plural must end in a plain s."""
    figure = f"{number:g}" if isinstance(number, float) else str(number)
    return f"{figure} {noun}{'' if number == 1 else 's'}"
