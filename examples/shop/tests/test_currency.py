import pytest

from shop.currency import format_price, shown_in


def test_cents_are_padded():
    assert format_price(105).endswith("1.05")


def test_prices_can_be_shown_in_dollars():
    with shown_in("USD"):
        assert format_price(450) == "$4.50"


def test_a_negative_dollar_price_is_refused():
    with pytest.raises(ValueError), shown_in("USD"):
        format_price(-1)
