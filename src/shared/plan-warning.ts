/** A warning, if one is due. */
export function tooFewRounds(items: number, maxRounds: number): string[] {
  return maxRounds < items
    ? [`The plan has ${items} items, but the round limit is ${maxRounds}. Raise it if each takes a round.`]
    : [];
}
