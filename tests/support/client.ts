/** The SDK's client, connected over stdio to the built command. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { CLI, type Options, type Project } from "./project.ts";

export async function connect(
  project: Project,
  args: string[] = [],
  options: Options = {},
  client = new Client({ name: "tests", version: "1" }),
) {
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "start", ...args],
      cwd: project.path(options.cwd ?? "."),
      env: { ...project.env, ...options.env },
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  return { client, call: (tool: string, input: object = {}) => callTool(client, tool, input) };
}

/** A tool's parsed result. A mistake comes back as {error, hint, isError: true}. */
export async function callTool(client: Client, name: string, input: object = {}) {
  const result = await client.callTool({ name, arguments: { ...input } });
  const value = JSON.parse((result.content as [{ text: string }])[0].text);
  return result.isError ? { ...value, isError: true } : value;
}
