from shop.coupons import is_valid, new_code


def test_a_new_coupon_can_be_redeemed():
    code = new_code()
    assert is_valid(code)


def test_a_short_code_is_refused():
    assert not is_valid("B123")
