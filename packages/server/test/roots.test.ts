import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { firstFolder, followRoots } from "../src/mcp/roots.ts";

const root = (path: string) => ({ uri: pathToFileURL(path).href });
const fails = () => Promise.reject(new Error("timed out"));

test("roots that are not folders on this machine are passed over", () => {
  const roots = [{ uri: "untitled:one" }, root(join(tmpdir(), "no such folder")), root(import.meta.dirname)];
  expect(firstFolder(roots)).toBe(import.meta.dirname);
});

test("a client that never answers is waited for only once", async () => {
  const current = followRoots();
  expect(await current(fails)).toBeUndefined();
  expect(await current(() => new Promise(() => {}))).toBeUndefined();
});

test("one lost answer keeps the last folder, and the next is followed", async () => {
  const current = followRoots();
  await current(async () => ({ roots: [root(import.meta.dirname)] }));
  expect(await current(fails)).toBe(import.meta.dirname);
  expect(await current(async () => ({ roots: [root(tmpdir())] }))).toBe(tmpdir());
});
