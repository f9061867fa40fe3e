import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { connect } from "./support/client.ts";
import { type Project, project } from "./support/project.ts";

const at = (second: number) => `2025-03-01T10:00:${String(second).padStart(2, "0")}.000Z`;
const record = (id: string, second: number, test_name: string, more: object = {}) => ({
  id,
  timestamp: at(second),
  status: "new",
  current_debug_step: 1,
  test_name,
  file_path: "test_cart.py",
  line_number: 2,
  error_message: "KeyError: 'りんご'",
  traceback: "Traceback (most recent call last):\nKeyError: 'りんご'",
  ...more,
});
const session = (id: string, second: number, ...notes: string[]) => ({
  id: `session_${id}`,
  failure_id: id,
  created_at: at(second),
  debug_steps: [...notes, null].map((llm_analysis, index) => ({
    step: index + 1,
    name: "A principle",
    status: llm_analysis ? "completed" : "pending",
    started_at: at(second + index),
    completed_at: llm_analysis && at(second + index),
    llm_analysis,
  })),
});

const [FIRST, AGAIN, OTHER] = ["1740823201000", "1740823210000", "1740823220000"];
const failures = {
  [FIRST]: record(FIRST, 1, "test_total", { current_debug_step: 3, locals: { items: [1, null], ok: true } }),
  [AGAIN]: record(AGAIN, 10, "test_total", { current_debug_step: 2 }),
  [OTHER]: record("ci-77", 20, "test_tax", { line_number: "7", branch: "main" }),
  bare: { error_message: "only a message" },
  done: record("done", 30, "test_old", { status: "resolved" }),
};
const sessions = {
  [`session_${FIRST}`]: session(FIRST, 1, "It sums the cart.", "Fails alone."),
  [`session_${AGAIN}`]: session(AGAIN, 10, "Seen again."),
};
const groups = { group_1_0: { id: "group_1_0", name: "KeyError Failures", failures: [FIRST, AGAIN, OTHER] } };
const json = (value: object) => JSON.stringify(value, null, 2);
const files = {
  "old/failures.json": json(failures),
  "old/debug_sessions.json": json(sessions),
  "old/failure_groups.json": json(groups),
};
const exported = async (shop: Project, folder: string, ...flags: string[]) => {
  expect((await shop.cli(["export", folder, ...flags])).code).toBe(0);
  return Object.keys(files).map((file) => JSON.parse(shop.read(file.replace("old", folder))));
};

test("a data directory of the original's is imported on first start, once, with every id and note", async () => {
  const shop = project(files);
  const options = { env: { DATA_DIR: shop.path("old") } };
  const starts = await Promise.all([1, 2, 3].map(() => shop.call("list_failures", {}, options)));
  expect(starts.map(({ total }) => total)).toEqual([4, 4, 4]);

  const { call } = await connect(shop, [], options);
  const info = await call("get_failure_info", { failure_id: AGAIN });
  expect(info).toMatchObject({ id: FIRST, occurrence_count: 2, current_debug_step: 3, error_type: "KeyError" });
  expect(JSON.stringify(info.debug_session)).toMatch(/It sums the cart.*Fails alone.*Seen again/);
  expect(await call("get_failure_info", { failure_id: "ci-77" })).toMatchObject({ id: OTHER, line_number: 7 });
  expect(await call("get_failure_info", { failure_id: "bare" })).toMatchObject({ error_message: "only a message" });
  expect(await call("get_failure_info", { failure_id: "done" })).toMatchObject({ status: "resolved" });
  expect(await call("generate_debug_prompt", { group_id: "group_1_0" })).toMatchObject({ failure_count: 2 });
  for (const [file, text] of Object.entries(files)) expect(shop.read(file)).toBe(text);
});

test("an export gives back what was imported, however often it was imported", async () => {
  const shop = project(files);
  expect((await shop.cli(["import", "old"])).stdout).toMatch(/5 records as 4 failures, with 3 notes/);
  expect((await shop.cli(["import", "old"])).stdout).toMatch(/Nothing new/);
  expect(await exported(shop, "out")).toEqual([failures, sessions, groups]);
  expect(await shop.cli(["export", "old"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
});

test("runs and notes since the import survive an export and an import elsewhere", async () => {
  const shop = project({
    ...files,
    "test_cart.py":
      "def test_total():\n    assert 1 == 2\ndef test_tax(): pass\nclass TestA:\n    def test_b(self): 1 / 0\n",
  });
  await shop.cli(["import", "old"]);
  await shop.pytest();
  const { call } = await connect(shop);
  for (const analysis of ["Once.", "Twice."]) {
    await call("debug_with_principle", { failure_id: "test_b", principle_number: 4, analysis });
  }
  await call("debug_with_principle", { failure_id: FIRST, principle_number: 1, analysis: "Back to the start." });
  const first = await exported(shop, "out");
  expect((await shop.cli(["import", "out"])).stdout).toMatch(/Nothing new/);
  expect(await exported(shop, "out", "--force")).toEqual(first);

  const elsewhere = project();
  await elsewhere.cli(["import", shop.path("out")]);
  const there = await connect(elsewhere);
  for (const failure_id of [FIRST, OTHER, "test_b"]) {
    const [ours, theirs] = await Promise.all([call, there.call].map((ask) => ask("get_failure_info", { failure_id })));
    for (const field of ["id", "nodeid", "status", "current_debug_step", "error_message", "traceback"]) {
      expect(theirs[field], `${failure_id} ${field}`).toEqual(ours[field]);
    }
    const notes = (info: object) => JSON.stringify(info).match(/Once\.|Twice\.|Back to the start|Seen again/g);
    expect(notes(theirs.debug_session)).toEqual(notes(ours.debug_session));
  }
  expect(await exported(elsewhere, "again")).toEqual(first);
});

test("a cut-off file gives its whole entries and says so, and a whole copy later fills the gap", async () => {
  const text = files["old/failures.json"];
  const shop = project({ ...files, "old/failures.json": text.slice(0, text.indexOf(AGAIN) + 80) });
  expect((await shop.cli(["import", "old"])).stderr).toMatch(/failures\.json is cut off; whole entries read: 1/);
  const orphan = await shop.call("get_failure_info", { failure_id: AGAIN });
  expect(JSON.stringify(orphan.debug_session)).toContain("Seen again.");

  shop.write(files);
  await shop.cli(["import", "old"]);
  expect((await shop.call("list_failures")).total).toBe(4);
  const joined = await shop.call("get_failure_info", { failure_id: AGAIN });
  expect(joined).toMatchObject({ id: FIRST, error_type: "KeyError" });
  expect(JSON.stringify(joined.debug_session).match(/Seen again/g)).toHaveLength(1);
});

test("secrets in the files do not reach the store", async () => {
  const secret = "hunter2-correct-horse";
  const shop = project({
    "old/failures.json": json({ 1: record("1", 1, "test_a", { locals: { password: secret }, api_key: `${secret}2` }) }),
  });
  expect((await shop.cli(["import", "old"])).code).toBe(0);
  const stored = readdirSync(shop.path(".pytest-mcp")).filter((name) => name.startsWith("store"));
  const bytes = stored.map((name) => shop.read(`.pytest-mcp/${name}`)).join();
  expect(bytes).toContain("test_a");
  expect(bytes).not.toContain(secret);
});

test("a folder without readable files is refused by name", async () => {
  const shop = project({ "bad/failures.json": "<html>" });
  expect(await shop.cli(["import", "nowhere"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nowhere") });
  expect(await shop.cli(["import", "bad"])).toMatchObject({ code: 1, stderr: expect.stringContaining("is not JSON") });
});
