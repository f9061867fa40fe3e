"""The text that a customer takes home."""

from shop.currency import format_price


def receipt(cart):
    lines = [f"{quantity} x {name}" for name, (_, quantity) in cart.lines.items()]
    return "\n".join([*lines, f"Total: {format_price(cart.total())}"])
