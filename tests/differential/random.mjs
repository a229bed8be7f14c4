// A seeded source of random choices.
import { createHash } from "node:crypto";

export function createRandom(seed) {
  let counter = 0;
  const getInteger = (bound) => createHash("sha256").update(`${seed}/${counter++}`).digest().readUInt32LE() % bound;
  return {
    getInteger,
    choose: (items) => items[getInteger(items.length)],
    isChosen: (percent) => getInteger(100) < percent,
  };
}
