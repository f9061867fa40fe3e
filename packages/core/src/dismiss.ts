import { Problem } from "./errors.ts";
import { maskText } from "./mask.ts";
import type { Failure } from "./records.ts";
import { isOpen } from "./store/failures.ts";
import type { Store } from "./store/store.ts";
import { clip } from "./text.ts";

/** Closes a failure without a fix. It reopens if the test fails again. */
export function dismiss(store: Store, reference: string, reason?: string): Failure {
  return store.db.transaction(() => {
    const failure = store.failures.find(reference);
    if (!isOpen(failure)) {
      throw new Problem(
        "invalid",
        `Failure ${failure.id} is already ${failure.status}.`,
        "Only an open failure can be dismissed.",
      );
    }
    const why = reason ? `Dismissed: ${clip(maskText(reason), 500)}` : "Dismissed.";
    store.ledger.close(failure.id, Math.max(Date.now(), failure.last_seen), why);
    store.settle([failure.id]);
    return store.failures.find(failure.id);
  });
}
