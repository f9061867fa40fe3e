import pytest

from shop.tax import gross_price


@pytest.mark.parametrize("net", [100, 2500, 39000])
@pytest.mark.parametrize("country, percent", [("DE", 19), ("FR", 20), ("JP", 10), ("NL", 21)])
def test_gross_price(net, country, percent):
    assert gross_price(net, country) == net * (100 + percent) // 100


def test_a_gift_is_not_taxed():
    assert gross_price(0, "DE") == 0
