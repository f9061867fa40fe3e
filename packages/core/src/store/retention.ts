/** Drops old history. Failures, notes and experiments stay, and so does every run that a status rests on. */
import type { Database } from "./database.ts";

export const RUNS_KEPT = 500;
const TRIALS_KEPT_MS = 24 * 3600_000;

export interface Pruned {
  runs: number;
  occurrences: number;
}

export function prune(db: Database, keep: number): Pruned {
  return db.transaction(() => {
    const runs = db.column<number>(
      `DELETE FROM runs
       WHERE id IN (SELECT id FROM runs WHERE project = ?1 ORDER BY started_at DESC, key DESC LIMIT -1 OFFSET ?2)
         AND id NOT IN (
           SELECT value FROM failures, json_each(json_array(
             last_run, resolved_run, skipped_run, iif(open, green_run, NULL), iif(open, broke_run, NULL)
           )) WHERE project = ?1 AND value IS NOT NULL
         )
         AND started_at NOT IN (SELECT ended_at FROM failures WHERE project = ?1 AND status = 'closed')
       RETURNING id`,
      db.project,
      keep,
    );
    const occurrences = db.column<number>(
      "DELETE FROM occurrences WHERE run_id IN (SELECT value FROM json_each(?)) RETURNING id",
      JSON.stringify(runs),
    );
    db.run("DELETE FROM trials WHERE at < ?", Date.now() - TRIALS_KEPT_MS);
    return { runs: runs.length, occurrences: occurrences.length };
  });
}

/** Bounds the occurrences that a conftest.py posts run after run, which belong to no run. */
export function pruneRegistered(db: Database, failureId: string): void {
  db.run(
    `DELETE FROM occurrences WHERE id IN (
       SELECT id FROM occurrences WHERE run_id IS NULL AND failure_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?
     ) AND id IS NOT (SELECT lead FROM failures WHERE id = ?1)`,
    Number(failureId),
    RUNS_KEPT,
  );
}

/** The snapshots that explain an open failure: its last pass, its first failure and its latest. */
export function neededSnapshots(db: Database): string[] {
  return db.column<string>(
    `SELECT DISTINCT snapshot FROM (
       SELECT DISTINCT green_run, broke_run, last_run FROM failures WHERE project = ? AND open = 1
     ) JOIN runs ON id IN (green_run, broke_run, last_run) WHERE snapshot IS NOT NULL`,
    db.project,
  );
}
