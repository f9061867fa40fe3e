/** Stock reports of any size for a made-up project, and files that are past a limit. */

const SEPARATOR = "_ ".repeat(40);
const TESTS_PER_FILE = 200;

function failure(file: string, test: string, at: number): string {
  const part = at % 50;
  const step = (line: number, name: string) =>
    `shop/part_${part}.py:${line}: in ${name}\n    return [summarise(line, currency=currency, rounding=rounding) for line in order.lines]\n           ${"^".repeat(75)}\n`;
  const message = `KeyError: 'sku-${at}'`;
  const body = [
    `basket = &lt;shop.basket.Basket object at 0x7f${at.toString(16).padStart(10, "0")}&gt;, quantity = ${at}\n`,
    `    def ${test}(basket, quantity):`,
    ...Array.from(
      { length: 10 },
      (_, item) => `        basket.add(Product("sku-${item}", price=Decimal("${item}.50")), quantity=quantity)`,
    ),
    `&gt;       assert invoice(basket).total &gt; 0\n\n${file}:${20 + (at % 400)}: \n${SEPARATOR}`,
    ["invoice", "price_lines", "apply_coupons", "summarise", "unit_price"]
      .map((name, depth) => step(10 + depth * 7, name))
      .join("") + SEPARATOR,
    `\nsku = 'sku-${at}', prices = {'pen': Decimal('1.50'), 'ink': Decimal('4.00'), 'pad': Decimal('2.25')}\n`,
    "    def lookup(sku, prices):",
    ...Array.from(
      { length: 6 },
      (_, item) => `        if sku in RETIRED_${item} and not settings.allow_retired: return None`,
    ),
    `&gt;       return prices[sku]\n               ^^^^^^^^^^^\nE       ${message}\n\nshop/part_${part}.py:80: KeyError`,
  ];
  return `<failure message="${message}">${body.join("\n")}</failure>`;
}

export function reportOf(cases: string, startedAt = new Date()): string {
  const suite = `<testsuite name="pytest" time="60.0" timestamp="${startedAt.toISOString()}" hostname="bench">`;
  return `<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests">${suite}${cases}</testsuite></testsuites>`;
}

/** Every tenth test fails, unless told otherwise. */
export function stockReport(tests: number, failEvery = 10): string {
  const cases = Array.from({ length: tests }, (_, at) => {
    const module = `test_area_${Math.floor(at / TESTS_PER_FILE)}`;
    const test = `test_invoice_${at % 20}`;
    const tag = `<testcase classname="tests.${module}" name="${test}[basket-with-${at}-items-in-euros]" time="0.001"`;
    return at % failEvery === 0 ? `${tag}>${failure(`tests/${module}.py`, test, at)}</testcase>` : `${tag} />`;
  });
  return reportOf(cases.join(""));
}

export function projectFiles(tests: number): Record<string, string> {
  const source = Array.from({ length: 20 }, (_, at) => `def test_invoice_${at}(basket, quantity):\n    pass\n`).join(
    "",
  );
  return Object.fromEntries([
    ["pytest.ini", "[pytest]\n"],
    ...Array.from({ length: 50 }, (_, at) => [`shop/part_${at}.py`, ""]),
    ...Array.from({ length: tests / TESTS_PER_FILE }, (_, at) => [`tests/test_area_${at}.py`, source]),
  ]);
}

/** Pieces that, repeated into one giant line, make a careless pattern take quadratic time or worse. */
export const AWKWARD_PIECES = [
  ...[
    " ",
    "a",
    "a.",
    "a:1",
    ":1: ",
    "E ",
    "_ ",
    "-",
    "^",
    "'",
    "\\",
    "(",
    "&lt;",
    "&amp;#1",
    "#x1B[",
    "#x1B[1;",
    "a = ",
    ", a = ",
  ],
  ...[
    "assert ",
    " == ",
    'File "',
    "\n",
    "\n ",
    "\nE ",
    "\n| ",
    "\na.py:1: in f",
    "\n&gt; a\n\na.py:1: ",
    "\n001 a",
    "def ",
    "/",
    "../",
  ],
  ...[
    "password",
    "password=",
    "token=",
    "token='",
    'token="\\',
    "--token ",
    "://a:",
    "://a",
    "eyJaaaaaa",
    "sk-",
    "Bearer ",
    "Basic ",
  ],
  ...["where 'a' = ", "-----BEGIN PRIVATE KEY-----\nE ", "-----BEGIN PRIVATE KEY----- a", "`"],
];

/** One failure for each way that a giant line can appear in one. */
export function awkwardReport(piece: string, length: number): string {
  const line = piece.repeat(Math.ceil(length / piece.length));
  const message = line.replaceAll('"', "&quot;");
  const bodies = [
    `${line}!`,
    `a = ${line}!\n\n    def test_a(a):\n&gt;       ${line}!\nE       assert ${line}!\n\na          = ${line}!\n\ntest_a.py:2: AssertionError`,
    `Traceback (most recent call last):\n  File "test_a.py", line 1, in f\n    ${line}!\nKeyError: ${line}!`,
  ];
  const output = `<system-out>${line}!</system-out>`;
  return reportOf(
    bodies
      .map(
        (body, at) =>
          `<testcase classname="test_a" name="test_${at}"><failure message="assert ${message}!">${body}</failure>${output}</testcase>`,
      )
      .join(""),
  );
}
