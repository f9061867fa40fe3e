"""What watch mode adds to a pytest run. PYTEST_DONT_REWRITE"""
