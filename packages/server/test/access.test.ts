import { expect, test } from "vitest";
import { isOwnHost, isOwnOrigin } from "../src/http/access.ts";

const loopback = { host: null, token: null, names: [] };
const external = { host: "0.0.0.0", token: "t", names: ["Devbox"] };

test.each([
  ["localhost:3000", true, true],
  ["LOCALHOST", true, true],
  ["127.0.0.1:3000", true, true],
  ["[::1]:3000", true, true],
  ["192.0.2.7:3000", false, true],
  ["devbox:3000", false, true],
  ["other.example:3000", false, false],
  ["localhost.other.example", false, false],
  ["127.0.0.1.other.example", false, false],
  ["localhost:3000@other.example", false, false],
  ["", false, false],
])("the Host %j is ours on loopback: %s; beyond it: %s", (host, onLoopback, beyond) => {
  expect([isOwnHost(host, loopback), isOwnHost(host, external)]).toEqual([onLoopback, beyond]);
});

test.each([
  ["http://localhost:3000", true],
  ["http://127.0.0.1:3000", true],
  ["http://localhost:5173", false],
  ["http://other.example:3000", false],
  ["null", false],
  ["", false],
])("the Origin %j may call localhost:3000: %s", (origin, allowed) => {
  expect(isOwnOrigin(origin, "localhost:3000")).toBe(allowed);
});
