import { expect, test } from "vitest";
import { Sessions } from "../src/http/sessions.ts";

function setUp(count: number) {
  const clock = { now: 0 };
  const closed: string[] = [];
  const sessions = new Sessions({ idleMs: 100, count }, () => clock.now);
  const add = (id: string) => sessions.add(id, { close: async () => void closed.push(id) });
  return { clock, closed, sessions, add };
}

test("a session is ended once it has had nothing open for the idle time", () => {
  const { clock, closed, sessions, add } = setUp(10);
  add("abandoned");
  add("listening");
  const stream = sessions.hold("listening");
  clock.now = 500;
  sessions.endAbandoned();
  expect(closed).toEqual(["abandoned"]);
  expect(sessions.hold("abandoned")).toBeUndefined();

  stream?.release();
  clock.now = 599;
  sessions.endAbandoned();
  expect(closed).toEqual(["abandoned"]);
  clock.now = 600;
  sessions.endAbandoned();
  expect(closed).toEqual(["abandoned", "listening"]);
});

test("at the limit the longest idle session makes room, never one in use", () => {
  const { clock, closed, sessions, add } = setUp(3);
  for (const id of ["in use", "older", "newer"]) {
    clock.now += 1;
    add(id);
  }
  sessions.hold("in use");
  add("fourth");
  expect(closed).toEqual(["older"]);
});
