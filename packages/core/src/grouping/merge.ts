/** Joins the most alike sets of symptoms, one pair at a time, for as long as the likeness is convincing. */

export const TUNE = { FEW: 4, SURE: 0.85, FLOOR: 0.25, CLOSEST: 0.4 };

/**
 * A run with three symptoms may well have three bugs, and all three can be shown, so they need strong evidence to be
 * joined. A run with thirty symptoms seldom has thirty bugs.
 */
function likenessNeeded(sets: number): number {
  return Math.min(TUNE.SURE, Math.max(TUNE.FLOOR, TUNE.FEW / sets));
}

/** `likeness` is a symmetric table of chances. Gives sets of its indexes, each in rising order. */
export function mergeAlike(likeness: Float64Array[]): number[][] {
  const sets = likeness.map((row, index) => ({ index, members: [index], mean: row.slice(), closest: row.slice() }));
  while (sets.length > 1) {
    let best = { score: likenessNeeded(sets.length), pair: [] as typeof sets };
    sets.forEach((one, position) => {
      for (let next = position + 1; next < sets.length; next++) {
        const other = sets[next] as typeof one;
        const score =
          (1 - TUNE.CLOSEST) * (one.mean[other.index] as number) + TUNE.CLOSEST * (one.closest[other.index] as number);
        if (score > best.score) best = { score, pair: [one, other] };
      }
    });
    const [kept, joined] = best.pair;
    if (!kept || !joined) break;
    sets.splice(sets.indexOf(joined), 1);
    const part = joined.members.length / (kept.members.length + joined.members.length);
    for (const { index, mean, closest } of sets) {
      mean[kept.index] = (1 - part) * (kept.mean[index] as number) + part * (joined.mean[index] as number);
      closest[kept.index] = Math.max(kept.closest[index] as number, joined.closest[index] as number);
      kept.mean[index] = mean[kept.index] as number;
      kept.closest[index] = closest[kept.index] as number;
    }
    kept.members.push(...joined.members);
  }
  return sets.map(({ members }) => members.sort((a, b) => a - b));
}
