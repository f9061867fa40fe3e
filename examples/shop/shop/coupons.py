"""Coupon codes: a campaign letter and six digits."""

import secrets

PREFIXES = "AB"
CAMPAIGNS = {"B": "birthday", "C": "comeback"}


def new_code():
    prefix = secrets.choice(PREFIXES)
    return f"{prefix}{secrets.randbelow(10**6):06d}"


def is_valid(code):
    return len(code) == 7 and code[0] in CAMPAIGNS and code[1:].isdigit()
