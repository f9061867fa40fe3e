/** `npm run demo`: the main job on a copy of examples/shop. An argument names another build's cli.js to show. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const root = join(import.meta.dirname, "..");
const cli = process.argv[2] ?? join(root, "dist/cli.js");
const project = realpathSync(mkdtempSync(join(tmpdir(), "pytest-mcp-demo-")));
// Few variables are passed on, so that a DATA_DIR of the user's gets none of the demo's records.
const env = {
  ...getDefaultEnvironment(),
  VIRTUAL_ENV: join(root, ".venv"),
  PYTEST_MCP_PROJECT: project,
  // The development environment may hold pytest-randomly, which would hide the order-dependent failure.
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
};
const client = new Client({ name: "demo", version: "1" });
const failure_id = "test_ten_items_get_the_bulk_discount";

function step(title: string): void {
  console.log(`\n== ${title}`);
}

function pytest(...args: string[]): number | null {
  const words = ["run", "--", "-q", "--tb=no", "-rN", ...args];
  console.log(`$ pytest-mcp-server ${words.join(" ")}`);
  return spawnSync(process.execPath, [cli, ...words], { cwd: project, env, stdio: "inherit" }).status;
}

async function call(name: string, args: Record<string, unknown>) {
  console.log(`> ${name} ${JSON.stringify(args)}`);
  const result = await client.callTool({ name, arguments: args });
  const text = (result.content as { text: string }[])[0]?.text ?? "";
  assert(!result.isError, text);
  return JSON.parse(text);
}

try {
  cpSync(join(root, "examples/shop"), project, { recursive: true });

  step("1. pytest fails on a copy of examples/shop");
  assert.equal(pytest(), 1);

  step("2. An MCP client finds every failure on record");
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, "start", "--silent"], cwd: project, env }),
  );
  const { total, failures } = await call("list_failures", { status: "open", limit: 3 });
  assert(total >= 16, `only ${total} failures are on record`);
  console.log(`${total} open, among them:`);
  for (const { nodeid, error_type } of failures) console.log(`  ${nodeid}  ${error_type}`);
  const { groups } = await call("analyze_failures", { group_by: "root_cause" });
  for (const { count, name } of groups) console.log(`  ${String(count).padStart(2)} x ${name}`);

  step("3. It debugs the wrong value, where no traceback reaches the faulty function");
  console.log((await call("get_failure_info", { failure_id })).error_message);
  const inspected = await call("run_experiment", { kind: "inspect", failure_id, target: "bulk_discount" });
  console.log(inspected.finding);
  const analysis = "bulk_discount returns 0 for exactly ten items: > should be >=.";
  console.log((await call("debug_with_principle", { failure_id, principle_number: 3, analysis })).message);

  step("4. The fix, in shop/cart.py: quantity >= BULK_QUANTITY");
  const cart = join(project, "shop/cart.py");
  writeFileSync(cart, readFileSync(cart, "utf8").replace("quantity > BULK", "quantity >= BULK"));
  assert.equal(pytest("tests/test_cart.py"), 0);

  step("5. The run resolved the record, and the note is kept");
  const info = await call("get_failure_info", { failure_id });
  assert.equal(info.status, "resolved");
  assert(JSON.stringify(info.debug_session).includes(analysis));
  console.log(`status: ${info.status}\nnote: ${analysis}`);

  console.log("\nFor your own project: `npm install -g .` here, then `pytest-mcp-server init` there.");
} finally {
  await client.close();
  rmSync(project, { recursive: true, force: true, maxRetries: 3 });
}
