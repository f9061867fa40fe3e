import { expect, test } from "vitest";
import { workbench } from "./workbench.ts";

const SHOP = {
  "shop.py": `class Cart:
    def __init__(self, prices):
        self.prices = prices
    def total(self, password):
        amount = 0
        for price in self.each():
            # A comment stands for the statement below it.
            amount += rounded(
                price)
        return amount
    def each(self):
        yield from self.prices
def rounded(price):
    if price < 0:
        raise ValueError("negative")
    return int(price)
LIMIT = rounded(9.5)
def unused(): pass
`,
  "test_shop.py": `import pytest, shop
def test_total():
    assert shop.Cart([1.5, 2.5]).total("hunter" + "22") == 4
def test_many():
    for price in range(3000): shop.rounded(price)
    assert False
def test_raises():
    shop.rounded(-1)
`,
};

async function inspecting() {
  const bench = workbench(SHOP);
  await bench.shop.pytest();
  return (name: string, target?: string) => bench.experiment("inspect", name, { target });
}

test("a function shows its arguments, locals and ending, with secrets masked", async () => {
  const inspect = await inspecting();
  expect((await inspect("test_total", "Cart.total")).calls).toEqual([
    {
      number: 1,
      function: "Cart.total",
      file: "shop.py",
      line: 4,
      caller: "test_shop.py:3",
      arguments: { self: "Cart(prices=[1.5, 2.5])", password: "'***'" },
      locals: { amount: "3", price: "2.5" },
      result: "3",
    },
  ]);
  expect((await inspect("test_total", "shop.py::each")).calls).toMatchObject([{ yielded: ["1.5", "2.5"] }]);
  expect((await inspect("test_raises")).calls).toMatchObject([
    { function: "rounded", raised: "ValueError('negative')" },
  ]);
});

test("a line shows the values before and after each time it runs, also at import", async () => {
  const inspect = await inspecting();
  expect((await inspect("test_total", "shop.py:7")).calls).toMatchObject([
    { line: 8, locals: { amount: "0", price: "1.5" }, after: { amount: "1" }, result: "3" },
    { line: 8, locals: { amount: "1", price: "2.5" }, after: { amount: "3" }, result: "3" },
  ]);
  expect((await inspect("test_total", "shop.py:17")).calls).toMatchObject([
    { phase: "collect", after: { LIMIT: "9" } },
  ]);
});

test("many calls are counted, and the first and the last are shown", async () => {
  const { calls, call_count } = await (await inspecting())("test_many", "shop.rounded");
  expect(call_count).toBe(3000);
  expect(calls.map((call: { result: string }) => Number(call.result))).toEqual([
    0, 1, 2, 3, 4, 2995, 2996, 2997, 2998, 2999,
  ]);
});

test("a target that is not reached, or is no place in the project, says so", async () => {
  const inspect = await inspecting();
  expect(await inspect("test_raises", "unused")).toMatchObject({
    calls: [],
    functions_run: ["test_shop.py::test_raises", "shop.py::rounded"],
  });
  await expect(inspect("test_total", "shop.py:99")).rejects.toThrow("no line 99");
  await expect(inspect("test_total", "../other.py:1")).rejects.toThrow("outside the project");
  await expect(inspect("test_total", "--pdb")).rejects.toThrow("names no function or line");
});
