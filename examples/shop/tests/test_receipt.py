from shop.receipt import receipt


def test_receipt_lists_each_product(cart):
    cart.add("pencil", 120, quantity=2)
    assert receipt(cart).startswith("2 x pencil\n")


def test_receipt_is_in_euros_by_default(cart):
    cart.add("notebook", 450)
    assert receipt(cart).endswith("Total: €4.50")
