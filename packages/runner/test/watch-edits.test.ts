import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PYTHON, REPO } from "../../../tests/support/project.ts";

/** Evaluates a Python expression of `given` with the watch plugin's pure functions in scope. */
function evaluate(expression: string, given: unknown): unknown {
  const code = `import json, sys
from pytest_mcp_probe.watch.edits import edited_names
from pytest_mcp_probe.watch.imports import imported_names, importers
given = json.load(sys.stdin)
print(json.dumps(${expression}))`;
  const options = { cwd: join(REPO, "packages/runner/python"), input: JSON.stringify(given) };
  return JSON.parse(execFileSync(PYTHON, ["-c", code], options).toString());
}

const SOURCE = `BASE = 1
LIMIT = BASE + 1
def cap(x=0):
    return min(x, LIMIT)
def outer():
    def inner():
        return 7
    return inner
class Cart:
    size = 3
    @property
    def total(self):
        return self.size
setup("a")
`;

test("an edit names the functions whose behaviour it may change", () => {
  const cases = [
    ["    return min", "    # why\n\n    return  min", ""],
    ["x=0", "x=1", "cap"],
    ["return 7", "return 8", "inner outer"],
    ["BASE = 1", "BASE = 2", "BASE LIMIT cap"],
    ["size = 3", "size = 4", "Cart size total"],
    ["@property", "@cached_property", "total"],
    ['setup("a")', 'setup("b")', "*"],
  ] as const;
  const edits = cases.map(([before, after]) => [SOURCE, SOURCE.replace(before, after)]);
  const found = evaluate("[' '.join(sorted(edited_names(a.encode(), b.encode()))) for a, b in given]", edits);
  expect(found).toEqual(cases.map(([, , names]) => names));
});

test("importers are found through packages, relative imports and names in strings", () => {
  const files = {
    "src/shop/__init__.py": "",
    "src/shop/tax.py": "",
    "src/shop/cart/total.py": "def f():\n    from .. import (\n        other,  # note\n        tax,\n    )\n",
    "tests/test_total.py": "import os, shop.cart.total as total\n",
    "tests/conftest.py": "pytest_plugins = ['shop.tax']\n",
    "tests/test_other.py": "from shop import other  # tax\n",
  };
  const graph = "{file: list(imported_names(file, text)) for file, text in given.items()}";
  expect(evaluate(`sorted(importers(${graph}, ['src/shop/tax.py']))`, files)).toEqual([
    "src/shop/cart/total.py",
    "src/shop/tax.py",
    "tests/conftest.py",
    "tests/test_total.py",
  ]);
});
