from shop.catalog import parse_price


def test_a_price_is_read_as_cents():
    assert parse_price("1.20") == 120


def test_the_catalog_lists_every_product(catalog):
    assert sorted(catalog) == ["backpack", "notebook", "pencil"]


def test_a_product_goes_into_the_cart_at_its_catalog_price(catalog, cart):
    cart.add("notebook", catalog["notebook"], quantity=2)
    assert cart.total() == 900
