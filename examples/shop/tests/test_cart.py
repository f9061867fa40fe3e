import pytest


def test_an_empty_cart_costs_nothing(cart):
    assert cart.total() == 0


def test_adding_a_product_again_adds_up(cart):
    cart.add("pencil", 120)
    cart.add("pencil", 120, quantity=2)
    assert cart.total() == 360


def test_nine_items_pay_the_full_price(cart):
    cart.add("pencil", 120, quantity=9)
    assert cart.total() == 1080


def test_ten_items_get_the_bulk_discount(cart):
    cart.add("pencil", 120, quantity=10)
    assert cart.total() == 1020


def test_twenty_items_get_the_bulk_discount(cart):
    cart.add("pencil", 120, quantity=20)
    assert cart.total() == 2040


def test_a_quantity_below_one_is_refused(cart):
    with pytest.raises(ValueError):
        cart.add("pencil", 120, quantity=0)
