"""The Python side of the runner: the launcher, and the probes that experiments load. PYTEST_DONT_REWRITE"""
