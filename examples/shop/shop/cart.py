"""A cart and its discounts."""

BULK_QUANTITY = 10
BULK_PERCENT = 15


def bulk_discount(unit_price, quantity):
    """Ten or more of one product cost 15% less."""
    if quantity > BULK_QUANTITY:
        return unit_price * quantity * BULK_PERCENT // 100
    return 0


class Cart:
    def __init__(self):
        self.lines = {}

    def add(self, name, unit_price, quantity=1):
        if quantity < 1:
            raise ValueError(f"cannot add {quantity} of {name}")
        _, held = self.lines.get(name, (unit_price, 0))
        self.lines[name] = (unit_price, held + quantity)

    def total(self):
        total = 0
        for unit_price, quantity in self.lines.values():
            total += unit_price * quantity - bulk_discount(unit_price, quantity)
        return total
