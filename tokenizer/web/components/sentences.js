// What the encoding stepper says about a step.
import { chip, el, number, plural } from "./dom.js";

const strong = (text) => el("strong", {}, text);

export function sayMerge(nodes, made) {
  const [left, right] = nodes[made].parts;
  return [chip(nodes[left].text), " + ", chip(nodes[right].text), " → ", chip(nodes[made].text)];
}

/** `candidates` are the ranks of all pairs now on show. */
export function sayNext(walk, step, candidates) {
  const made = step.made.map((id) => chip(walk.nodes[id].text));
  const { rank } = walk.nodes[step.made[0]];
  const ties = candidates.filter((other) => other === rank).length;
  const lowest = walk.rule === "in-order" ? "is the next in the list that applies" : `is the lowest of the ${plural(candidates.length, "candidate pair")}`;
  const reasons = {
    merge: () => [
      sayMerge(walk.nodes, step.made[0]),
      candidates.length === 1 ? `. Rank ${number(rank)} is the only candidate.` : `. Rank ${number(rank)} ${lowest}`,
      candidates.length > 1 && (ties > 1 ? `; it occurs ${ties} times, and the leftmost goes first.` : "."),
    ],
    lookup: () => [made, " is in the vocabulary as a whole word, so it is taken as it is."],
    match: () => [made, " is the longest vocabulary entry that fits here."],
    unknown: () => ["no vocabulary entries cover this word, so all of it becomes one unknown token."],
    fallback: () => ["what has no token of its own becomes bytes or the unknown token: ", made.slice(0, 12), "."],
    end: () => ["the bare end-of-word marker after ", made, " is not in the vocabulary, so it gives no token."],
    best: () => [
      "up to here the best cut ends in ", made.at(-1),
      step.rivals.length > 1 ? `: its scores add up highest of the ${step.rivals.length} below.` : ": no other token ends here.",
    ],
  };
  return [strong("Next: "), reasons[step.kind]()];
}

export function sayEnd(walk, tokens, words) {
  if (!words) return ["Type some text to see it become tokens."];
  const result = ` That leaves ${plural(tokens, "token")}.`;
  if (walk.model === "Unigram") return [strong("Done: "), "no other cut has a higher total score.", result];
  if (walk.model !== "BPE") return [strong("Done: "), "every word is covered.", result];
  let lack = walk.rule === "joined" ? "no two neighbours join into a token" : "no pair of neighbours has a merge rule";
  if (walk.rule === "in-order") lack = "no later merge in the list applies";
  if (walk.mergesUsed !== null) lack = `none of the first ${plural(walk.mergesUsed, "merge")} applies`;
  if (walk.mergesUsed === 0) lack = "no merges are in use";
  return [strong("Merging stops: "), lack, words > 1 && walk.cutsWords ? ", and merges never cross words." : ".", result];
}

/** Judge a student's guess, whose rank is undefined if the pair has no rule. */
export function sayVerdict(walk, step, guess) {
  const { rank, parts } = walk.nodes[step.made[0]];
  const answer = sayMerge(walk.nodes, step.made[0]);
  const pair = [chip(walk.nodes[guess.left].text), " + ", chip(walk.nodes[guess.right].text)];
  if (guess.left === parts[0]) return [strong("✓ Right: "), answer, `. Rank ${number(rank)} is the lowest.`];
  if (guess.rank === rank) return [strong("✓ Right rank, "), "but the leftmost goes first: ", answer, "."];
  const why = guess.rank === undefined ? " has no merge rule. " : ` has rank ${number(guess.rank)}. `;
  return [strong("✗ Not this one: "), pair, why, answer, ` goes first, with rank ${number(rank)}.`];
}

export const LEGENDS = {
  BPE: "A number between two symbols is the pair’s rank: its place in the merge list, from 0. A dot means no rule.",
  WordPiece: "WordPiece takes the longest entry that fits, from the left. ## marks a piece inside a word.",
  Unigram: "Each token has a score, the logarithm of its probability. The cut with the highest total wins.",
  WordLevel: "Each word is looked up whole.",
};
