"""Records each pytest run in <project>/.pytest-mcp/. PYTEST_DONT_REWRITE"""

import sys

# Any Python can parse this file, so one PYTHONPATH serves a whole tox matrix. Outside pytest, it imports nothing.
_pytest_major = getattr(sys.modules.get("_pytest"), "__version__", "").partition(".")[0]
if sys.hexversion >= 0x03090000 and _pytest_major.isdigit() and int(_pytest_major) >= 7:
    from .hooks import pytest_configure, pytest_load_initial_conftests  # noqa: F401
