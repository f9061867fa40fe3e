import fc from "fast-check";
import { expect, test } from "vitest";
import { idAtEdges, lineSplitter } from "../src/mcp/lines.ts";

test("lines come out the same however the bytes are chunked", () => {
  const line = fc.string({ unit: "grapheme" }).filter((text) => !text.includes("\n"));
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
    const split = lineSplitter(10_000);
    const found = [];
    for (let at = 0; at < bytes.length; at += size) found.push(...split(bytes.subarray(at, at + size)));
    expect(found).toEqual(lines.map((text) => ({ text })));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [{ jsonrpc: "2.0", id: 7, params: { id: 1, text: "x".repeat(5000) } }, 7],
  [{ method: "m", params: { id: 1, text: "x".repeat(5000) }, jsonrpc: "2.0", id: "a-1" }, "a-1"],
  [{ method: "m", params: { text: "x".repeat(5000), id: 1 } }, null],
])("an oversized line gives up its own id and spares the next line", (message, id) => {
  const [over, next] = lineSplitter(1000)(Buffer.from(`${JSON.stringify(message)}\nnext\n`));
  expect(idAtEdges(over as { head: string; tail: string })).toBe(id);
  expect(next).toEqual({ text: "next" });
});
