"""Counts, lists and names in sentences."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Such as "1 start" or "1,000 starts"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def remainder(count: int, shown: int, form: str = "{} more") -> list[str]:
    """The item that ends a list of which only so many are shown, or no item if that is all of them."""
    return [form.format(f"{count - shown:,}")] if count > shown else []


def abridged(items: Sequence[str], shown: int, form: str = "{} more") -> list[str]:
    """The first items, and then their `remainder`."""
    return [*items[:shown], *remainder(len(items), shown, form)]


def in_prose(items: Sequence[str], conjunction: str) -> str:
    """Such as "a, b or c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def action_title(name: str) -> str:
    """A numbered action is called so, or its number would read as a probability."""
    return f"action {name}" if name.isdecimal() else name


def lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
