/** Joins the most alike sets of symptoms, one pair at a time, for as long as the likeness is convincing. */

const USUAL_BUGS = 4;

/**
 * A run with three symptoms may well have three bugs, and all three can be shown, so they need strong evidence to be
 * joined. A run with thirty symptoms seldom has thirty bugs.
 */
function likenessNeeded(sets: number): number {
  return Math.min(0.95, Math.max(0.3, USUAL_BUGS / sets));
}

/**
 * `likeness` is a symmetric table of chances. Two sets are as alike as their members are on average, so one stray
 * resemblance cannot chain them. Gives sets of the table's indexes, each in rising order.
 */
export function mergeAlike(likeness: Float64Array[]): number[][] {
  const sets = likeness.map((row, index) => ({ index, members: [index], mean: row.slice() }));
  while (sets.length > 1) {
    let best = { score: likenessNeeded(sets.length), pair: [] as typeof sets };
    sets.forEach((one, position) => {
      for (const other of sets.slice(position + 1)) {
        const score = one.mean[other.index] as number;
        if (score > best.score) best = { score, pair: [one, other] };
      }
    });
    const [kept, joined] = best.pair;
    if (!kept || !joined) break;
    sets.splice(sets.indexOf(joined), 1);
    const part = joined.members.length / (kept.members.length + joined.members.length);
    for (const { index, mean } of sets) {
      const score = (1 - part) * (kept.mean[index] as number) + part * (joined.mean[index] as number);
      mean[kept.index] = score;
      kept.mean[index] = score;
    }
    kept.members.push(...joined.members);
  }
  return sets.map(({ members }) => members.sort((a, b) => a - b));
}
