/** The built command as an HTTP server, on ports that the system picks. */
import { once } from "node:events";
import { CLI, type Options, type Project } from "./project.ts";

export interface Served {
  /** The addresses that it printed. */
  web: string;
  mcp: string;
  sse: string;
  log(): string;
  /** Sends SIGTERM, and gives the exit code. */
  stop(): Promise<number | null>;
}

export async function serve(project: Project, args: string[], options: Options = {}): Promise<Served> {
  const child = project.spawn(process.execPath, [CLI, ...args], {
    ...options,
    env: { PORT: "0", MCP_PORT: "0", ...options.env },
  });
  const exited = once(child, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    void exited.then(() => reject(new Error(`The server ended: ${log}`)));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        log += text;
        if (log.includes("Ctrl+C")) resolve(null);
      });
    }
  });
  const address = (label: string) => new RegExp(`^${label}.*?(http://[^\\s?]+?)/?(\\?|$)`, "m").exec(log)?.[1] ?? "";
  return {
    web: address("Dashboard"),
    mcp: address("MCP"),
    sse: address("SSE"),
    log: () => log,
    async stop() {
      child.kill("SIGTERM");
      return (await exited)[0];
    },
  };
}

/** GET, or POST when there is a body. */
export async function rest(url: string, body?: object | string, headers: Record<string, string> = {}) {
  const post = body !== undefined && { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) };
  const response = await fetch(url, { headers, ...post });
  return { status: response.status, body: JSON.parse(await response.text()) };
}

export const posted = (test_name: string, fields: object = {}) => ({
  test_name,
  file_path: "tests/test_posted.py",
  line_number: 3,
  error_message: "ValueError: no stock",
  traceback: "Traceback (most recent call last):\nValueError: no stock",
  ...fields,
});
