"""The table of secrets that the TypeScript side passes too."""

import json
from pathlib import Path

import pytest
from pytest_mcp_bridge.values import safe_text

TABLE = json.loads((Path(__file__).parents[2] / "packages/core/test/fixtures/secrets.json").read_text("utf-8"))


@pytest.mark.parametrize("row", TABLE["text"], ids=lambda row: row["case"])
def test_secrets_are_hidden(row):
    text = "".join(row["text"])
    masked = text.replace("{S}", "***")
    assert safe_text(text.replace("{S}", "".join(row["secret"]))) == masked
    assert safe_text(masked) == masked


@pytest.mark.parametrize("text", TABLE["kept"])
def test_what_debugging_needs_is_kept(text):
    assert safe_text(text) == text


@pytest.mark.parametrize(("name", "shown", "masked"), TABLE["values"])
def test_variables_are_masked_by_name(name, shown, masked):
    assert safe_text(shown, name) == masked
