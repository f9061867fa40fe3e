"""The products on sale."""

import csv
from pathlib import Path

PRODUCTS = Path(__file__).parent / "data" / "products.csv"


def parse_price(text):
    return round(float(text) * 100)


def load_catalog(path=PRODUCTS):
    catalog = {}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            catalog[row["name"]] = parse_price(row["price"])
    return catalog
