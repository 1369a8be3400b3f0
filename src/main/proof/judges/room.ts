/** How a judge's context is shared between the objective and the evidence. */

const VERBATIM_CHARS = 30_000;
/** The fullest evidence, the instructions and an answer. */
const REST_TOKENS = 12_000;

/** On the safe side: a third of a token for an ASCII character, and a whole one for any other. */
function estimateTokens(text: string): number {
  const ascii = text.replace(/[^ -~\s]/g, '').length;
  return ascii / 3 + (text.length - ascii);
}

function restTokens(contextTokens: number | null): number {
  return contextTokens ? Math.min(REST_TOKENS, contextTokens * 0.55) : REST_TOKENS;
}

/** How many characters of such text the context holds, beside the rest. */
export function charsThatFit(text: string, contextTokens: number | null): number {
  if (!contextTokens) return Infinity;
  const charsPerToken = text.length / Math.max(1, estimateTokens(text));
  return Math.floor((contextTokens - restTokens(contextTokens)) * charsPerToken);
}

export function objectiveRoom(objective: string, contextTokens: number | null): number {
  return Math.min(VERBATIM_CHARS, charsThatFit(objective, contextTokens));
}

/** From 0 to 1: the share of its usual size that each part of the evidence may take. */
export function evidenceScale(contextTokens: number | null): number {
  return restTokens(contextTokens) / REST_TOKENS;
}
