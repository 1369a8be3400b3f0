/** How much a judge is sent, and how that is shared out. */

/** The most characters of a judge's whole input, its instructions included. */
export const INPUT_CHARS = { auditor: 39_000, verifier: 79_000 } as const;
export type Role = keyof typeof INPUT_CHARS;

/** The most diff that is worth fetching: more than any judge is shown, so that the choice is made here. */
export const DIFF_CHARS = 400_000;

const VERBATIM_CHARS = 12_000;
/** The rest of a context is for the answer, and for what the verifier reads. */
const INPUT_SHARE = 0.7;
const OBJECTIVE_SHARE = 0.25;

/** On the safe side: a third of a token for an ASCII character, and a whole one for any other. */
function estimateTokens(text: string): number {
  const ascii = text.replace(/[^ -~\s]/g, '').length;
  return ascii / 3 + (text.length - ascii);
}

/** How many characters of such text a share of the context holds. */
export function charsThatFit(text: string, contextTokens: number | null, share = INPUT_SHARE): number {
  if (!contextTokens) return Infinity;
  const charsPerToken = text === '' ? 1 : text.length / estimateTokens(text);
  return Math.floor(contextTokens * share * charsPerToken);
}

export function objectiveRoom(objective: string, contextTokens: number | null): number {
  return Math.min(VERBATIM_CHARS, charsThatFit(objective, contextTokens, OBJECTIVE_SHARE));
}

/** Equal shares of `total`. What a small part does not need goes to the larger ones. */
export function fairShares(wants: number[], total: number): number[] {
  const shares = wants.map(() => 0);
  const smallestFirst = [...wants.entries()].sort(([, a], [, b]) => a - b);
  let left = Math.max(0, total);
  for (const [served, [index, want]] of smallestFirst.entries()) {
    const share = Math.min(want, Math.floor(left / (wants.length - served)));
    shares[index] = share;
    left -= share;
  }
  return shares;
}

export function fitting(lines: string[], maxChars: number): string[] {
  let usedChars = 0;
  return lines.filter((line) => (usedChars += line.length + 1) <= maxChars);
}

export function firstLines(lines: string[], maxChars: number, total = lines.length): string {
  const kept = fitting(lines, maxChars);
  return [...kept, ...(total > kept.length ? [`(and ${total - kept.length} more)`] : [])].join('\n');
}
