import { spawn } from "node:child_process";
import { once } from "node:events";
import { benchEnv, CLI } from "../measure.ts";

/** The built command's `start-http`, on ports that the system picks. */
export async function startHttp(cwd: string) {
  const env = { ...benchEnv(), HOST: "localhost", PORT: "0", MCP_PORT: "0" };
  const child = spawn(process.execPath, [CLI, "start-http"], { cwd, env });
  let log = "";
  while (!log.includes("Ctrl+C")) log += (await once(child.stdout, "data", { signal: AbortSignal.timeout(30_000) }))[0];
  const address = (path: string) => new URL(new RegExp(`http://localhost:\\d+/${path}`).exec(log)?.[0] ?? "");
  async function stop(signal: NodeJS.Signals) {
    child.kill(signal);
    await once(child, "exit");
  }
  return { mcp: address("mcp"), sse: address("sse"), stop };
}
