import type { Readable, Writable } from "node:stream";
import { MAX_REQUEST_BYTES, type Service } from "../service.ts";
import { idAtEdges, type Line, lineSplitter } from "./lines.ts";
import { connectMcp, parseMessage, type Transport } from "./server.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

export interface StdioServer {
  /** Settles when the input ends or the output breaks. */
  ended: Promise<void>;
  /** Settles when every request read so far has had its answer written. */
  answered(): Promise<void>;
}

/** The SDK's own stdio transport misses the end of input, answers no malformed line and dies on an oversized one. */
export async function serveStdio(service: Service, input: Readable, output: Writable): Promise<StdioServer> {
  const pending = new Set<unknown>();
  let onAnswered = () => {};

  function settle(id: unknown): void {
    pending.delete(id);
    if (pending.size === 0) onAnswered();
  }
  const write = (message: object) =>
    new Promise<void>((resolve) => output.write(`${JSON.stringify(message)}\n`, () => resolve()));
  const refuse = (id: unknown, code: number, message: string) =>
    void write({ jsonrpc: "2.0", id, error: { code, message } });

  const transport: Transport = {
    start: async () => {},
    close: async () => transport.onclose?.(),
    async send(message) {
      await write(message);
      if (!("method" in message)) settle(message.id);
    },
  };

  function receive(line: Line): void {
    if (!("text" in line)) {
      refuse(idAtEdges(line), INVALID_REQUEST, "The request is over the 4 MB limit. Send less text.");
      return;
    }
    if (line.text.trim() === "") return;
    let value: { id?: unknown } | null;
    try {
      value = JSON.parse(line.text);
    } catch {
      refuse(null, PARSE_ERROR, "The line is not JSON. Send one JSON-RPC message a line.");
      return;
    }
    const message = parseMessage(value);
    if (!message) {
      refuse(value?.id ?? null, INVALID_REQUEST, "The line is not a JSON-RPC 2.0 message.");
      return;
    }
    if ("method" in message && "id" in message) pending.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled") settle(message.params?.requestId);
    transport.onmessage?.(message);
  }

  await connectMcp(service, transport);
  const split = lineSplitter(MAX_REQUEST_BYTES);
  const take = (chunk: Buffer) => split(chunk).forEach(receive);
  return {
    ended: new Promise((resolve) => {
      input.on("data", take).on("error", () => resolve());
      input.on("end", () => resolve(take(Buffer.from("\n"))));
      output.on("error", () => resolve());
    }),
    answered: () =>
      new Promise((resolve) => {
        onAnswered = resolve;
        if (pending.size === 0) resolve();
      }),
  };
}
