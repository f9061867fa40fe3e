"""How amounts are shown."""

from contextlib import contextmanager

SYMBOLS = {"EUR": "€", "USD": "$"}
settings = {"currency": "EUR"}


@contextmanager
def shown_in(currency):
    """Shows amounts in another currency for the length of a `with` block."""
    previous = settings["currency"]
    settings["currency"] = currency
    yield
    settings["currency"] = previous


def format_price(cents):
    if cents < 0:
        raise ValueError("a price cannot be negative")
    return f"{SYMBOLS[settings['currency']]}{cents // 100}.{cents % 100:02d}"
