import pytest

from shop.cart import Cart
from shop.catalog import load_catalog


@pytest.fixture
def cart():
    return Cart()


@pytest.fixture
def catalog():
    return load_catalog()
