/** 50 clients on loopback, over REST, Streamable HTTP and SSE, make 10,000 mixed requests. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { elapsedMs, type Figure, median, scratch } from "./measure.ts";
import { startHttp } from "./support/http-server.ts";

const CLIENTS = 50;
const ROUNDS = 20;
const ROUTES = {
  register_pytest_failure: "POST failures",
  debug_with_principle: "POST debug",
  list_failures: "GET failures",
  get_failure_info: "GET failures/:id",
  analyze_failures: "GET analytics",
  generate_debug_prompt: "GET prompt",
  pytest_docs_guide: "GET docs",
};

/** Gives the result's text, and throws on anything but success. */
type Caller = (tool: keyof typeof ROUTES, args: Record<string, string | number>) => Promise<string>;

function overRest(base: URL): Caller {
  return async (tool, args) => {
    const [method, route = ""] = ROUTES[tool].replace(":id", String(args.failure_id)).split(" ");
    const url = new URL(`/api/${route}`, base);
    if (method === "GET") for (const [name, value] of Object.entries(args)) url.searchParams.set(name, String(value));
    const reply = await fetch(url, { method, body: method === "POST" ? JSON.stringify(args) : undefined });
    const text = await reply.text();
    if (reply.status !== 200) throw new Error(`${reply.status} ${text}`);
    return text;
  };
}

function overMcp(client: Client): Caller {
  return async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    const [{ text }] = result.content as [{ text: string }];
    if (result.isError) throw new Error(text);
    return text;
  };
}

/** Ten requests, of which four write. */
async function round(call: Caller, test_name: string): Promise<void> {
  const failure = {
    test_name,
    file_path: "tests/test_load.py",
    line_number: 1,
    error_message: "KeyError: 'k'",
    traceback: "…",
  };
  const failure_id = test_name;
  await call("register_pytest_failure", failure);
  await call("list_failures", { status: "open" });
  await call("debug_with_principle", { failure_id, analysis: `First note on ${test_name}.` });
  await call("get_failure_info", { failure_id });
  await call("register_pytest_failure", { ...failure, test_name: "test_shared" });
  await call("generate_debug_prompt", { failure_id });
  await call("debug_with_principle", { failure_id, analysis: `Second note on ${test_name}.` });
  await call("list_failures", { query: test_name });
  await call("analyze_failures", {});
  await call("pytest_docs_guide", {});
}

async function lostWrites(call: Caller, names: string[]): Promise<number> {
  const read = (failure_id: string) => call("get_failure_info", { failure_id }).catch(() => "{}");
  let lost = Math.abs(names.length - (JSON.parse(await read("test_shared")).occurrence_count ?? 0));
  for (const name of names) {
    const text = await read(name);
    lost += [name, `First note on ${name}.`, `Second note on ${name}.`].filter((part) => !text.includes(part)).length;
  }
  return lost;
}

export default async (): Promise<Figure[]> => {
  const root = scratch({ "pytest.ini": "[pytest]\n" });
  const server = await startHttp(root);
  const errors: string[] = [];
  const times: number[] = [];
  const names: string[] = [];

  async function work(number: number): Promise<void> {
    const client = new Client({ name: "bench", version: "1" });
    const way = number % 5;
    if (way < 3)
      await client.connect(way ? new StreamableHTTPClientTransport(server.mcp) : new SSEClientTransport(server.sse));
    const call = way < 3 ? overMcp(client) : overRest(server.sse);
    const timed: Caller = async (tool, args) => {
      times.push(await elapsedMs(() => call(tool, args).catch((error) => errors.push(String(error)))));
      return "";
    };
    for (let at = 0; at < ROUNDS; at++) {
      names.push(`test_${number}_${at}`);
      await round(timed, `test_${number}_${at}`);
    }
    await client.close();
  }
  const ms = await elapsedMs(() => Promise.all(Array.from({ length: CLIENTS }, (_, number) => work(number))));

  // What was acknowledged must be on disk, so it is read back by another process after a hard kill.
  await server.stop("SIGKILL");
  const reader = await startHttp(root);
  const lost = await lostWrites(overRest(reader.sse), names);
  await reader.stop("SIGTERM");

  const slowest = Math.max(...times).toFixed(0);
  return [
    {
      name: `Errors in ${times.length} requests from ${CLIENTS} clients`,
      value: errors.length,
      unit: "",
      atMost: 0,
      detail: errors[0],
    },
    { name: `Writes lost, of ${4 * names.length}`, value: lost, unit: "", atMost: 0 },
    {
      name: "Requests a second",
      value: (1000 * times.length) / ms,
      unit: "",
      detail: `median ${median(times).toFixed(0)} ms, slowest ${slowest} ms`,
    },
  ];
};
