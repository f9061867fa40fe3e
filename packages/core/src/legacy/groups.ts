import type { Failure } from "../records.ts";
import type { Store } from "../store/store.ts";
import { clip } from "../text.ts";
import { FILES, isObject } from "./format.ts";
import { keptEntries } from "./kept.ts";

/** A group of pytest-mcp-server's, so that its old id still finds the same tests. */
export function importedGroup(store: Store, id: string): { id: string; name: string; members: Failure[] } | undefined {
  const entry = keptEntries(store.db, FILES.groups).find(({ key }) => key === id)?.entry;
  if (!isObject(entry) || !Array.isArray(entry.failures)) return undefined;
  const found = entry.failures.flatMap((member) => store.failures.get(String(member)) ?? []);
  const members = [...new Map(found.map((failure) => [failure.id, failure])).values()];
  return members.length ? { id, name: clip(String(entry.name ?? id), 160), members } : undefined;
}
