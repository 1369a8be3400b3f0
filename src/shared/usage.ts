import { z } from 'zod';

/** `tokens` is input + cache writes + output + reasoning. Cache reads stand apart. */
export const usageSchema = z.object({ tokens: z.number(), cachedTokens: z.number(), cost: z.number() });
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { tokens: 0, cachedTokens: 0, cost: 0 };

export const spendSchema = z.object({ worker: usageSchema, subagents: usageSchema, judges: usageSchema });
export type Spend = z.infer<typeof spendSchema>;
export type Spender = keyof Spend;

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    tokens: a.tokens + b.tokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    cost: a.cost + b.cost,
  };
}
