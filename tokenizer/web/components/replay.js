// Replays the steps that the engine recorded for a text. It decides nothing itself, and draws nothing.

/** Each word's nodes after these steps. */
export function stateAfter({ nodes }, words, steps) {
  const state = new Map(words.map(({ index, symbols }) => [index, symbols]));
  for (const { word, made } of steps) {
    const [start, end] = [nodes[made[0]].start, nodes[made.at(-1)].end];
    const kept = (low, high) => state.get(word).filter((id) => nodes[id].start >= low && nodes[id].end <= high);
    state.set(word, [...kept(0, start), ...made, ...kept(end, Infinity)]);
  }
  return state;
}

export const pairKey = ({ nodes }, left, right) => JSON.stringify([nodes[left].text, nodes[right].text]);

/**
 * Every two neighbours, in reading order, with their `standing`: "open" if they could merge now, "unlisted",
 * "beyond" the merge limit, or "passed" where the list is gone through only once.
 */
export function pairsIn(walk, state, done) {
  const lastRank = new Map(done.filter(({ kind }) => kind === "merge").map(({ word, made }) => [word, walk.nodes[made[0]].rank]));
  const standing = (word, rank) => {
    if (rank === undefined) return "unlisted";
    if (walk.mergesUsed !== null && rank >= walk.mergesUsed) return "beyond";
    return walk.rule === "in-order" && rank < lastRank.get(word) ? "passed" : "open";
  };
  return [...state].flatMap(([word, ids]) => ids.slice(1).map((right, at) => {
    const left = ids[at];
    const rank = walk.ranks[`${left},${right}`];
    return { left, right, rank, key: pairKey(walk, left, right), standing: standing(word, rank) };
  }));
}

/** One entry for each listed pair, with the number of `times` that it occurs. */
export function distinct(pairs) {
  const entries = new Map();
  for (const pair of pairs.filter(({ rank }) => rank !== undefined)) {
    const key = pair.key + pair.standing;
    entries.set(key, { ...(entries.get(key) ?? pair), times: (entries.get(key)?.times ?? 0) + 1 });
  }
  return [...entries.values()];
}
