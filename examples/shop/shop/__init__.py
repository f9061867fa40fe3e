"""A small checkout library. Amounts are whole cents."""
