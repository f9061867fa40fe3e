/** Whether calls slow down as the store grows, through a real client. */
import { spawnSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { benchEnv, CLI, elapsedMs, type Figure, median, scratch } from "./measure.ts";

const ROUNDS = 300;

async function serverWith(stored: number): Promise<Client> {
  const cases = Array.from(
    { length: stored },
    (_, at) =>
      `<testcase classname="tests.test_m${at % 500}" name="test_${at}"><failure message="assert ${at} == 0">E   assert ${at} == 0\n\ntests/test_m${at % 500}.py:7: AssertionError</failure></testcase>`,
  );
  const xml = `<testsuites><testsuite name="pytest" timestamp="2026-01-01T00:00:00+00:00">${cases.join("")}</testsuite></testsuites>`;
  const cwd = scratch({ "pytest.ini": "" });
  if (stored && spawnSync(process.execPath, [CLI, "ingest", "-"], { cwd, input: xml, env: benchEnv() }).status !== 0) {
    throw new Error(`Could not store ${stored} failures.`);
  }
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "start"],
      cwd,
      env: benchEnv(),
      stderr: "ignore",
    }),
  );
  return client;
}

/** The servers take turns, so that a busy moment slows them alike. */
async function medians(
  clients: Client[],
  name: string,
  args: (round: number) => Record<string, unknown>,
): Promise<number[]> {
  const times: number[][] = clients.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, client] of clients.entries()) {
      const call = async (): Promise<void> => {
        const result = await client.callTool({ name, arguments: args(round) });
        if (result.isError) throw new Error(JSON.stringify(result.content));
      };
      times[at]?.push(await elapsedMs(call));
    }
  }
  return times.map(median);
}

export default async function store(): Promise<Figure[]> {
  const [empty, small, large, huge] = [
    await serverWith(0),
    await serverWith(100),
    await serverWith(10_000),
    await serverWith(100_000),
  ];
  const ratio = (name: string, atMost: number, base = 0, grown = 0): Figure => ({
    name,
    value: grown / base,
    unit: "x",
    atMost,
    detail: `${grown.toFixed(2)} ms against ${base.toFixed(2)} ms`,
  });
  const listed = await medians([small, huge], "list_failures", () => ({}));
  const read = await medians([small, huge], "get_failure_info", (round) => ({ failure_id: `test_${round % 100}` }));
  const [base, at10k, at100k] = await medians([empty, large, huge], "register_pytest_failure", (round) => ({
    test_name: `test_new_${round}`,
    file_path: "tests/test_new.py",
    line_number: 1,
    error_message: "assert 1 == 2",
    traceback: "E   assert 1 == 2",
  }));
  await Promise.all([empty, small, large, huge].map((client) => client.close()));
  return [
    ratio("Register with 10,000 stored, against an empty store", 2, base, at10k),
    ratio("Register with 100,000 stored, against an empty store", 2, base, at100k),
    ratio("list_failures with 100,000 stored, against 100", 10, ...listed),
    ratio("get_failure_info with 100,000 stored, against 100", 10, ...read),
  ];
}
