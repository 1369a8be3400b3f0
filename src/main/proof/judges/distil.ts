import { z } from 'zod';
import { delimit } from '../../../shared/delimit';
import { clipMiddle, headOf, oneLine } from '../../../shared/format';
import type { Judge } from '../prover';
import { DISTILLER_INSTRUCTIONS } from './instructions';
import { jsonObjectsIn } from './json-objects';
import { charsThatFit, objectiveRoom } from './room';

const MAX_PARTS = 12;

const criterion = z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]);
const answerSchema = z.object({ criteria: z.array(criterion), verdict: z.never().optional() });

export async function fitObjective(objective: string, judge: Judge): Promise<string | null> {
  const room = objectiveRoom(objective, judge.contextTokens);
  if (objective.length <= room) return null;
  const criteria = await distil(objective, room, judge);
  return criteria && criteria.length <= room ? criteria : clipMiddle(objective, room, 0.6);
}

/** Null unless every part was distilled: criteria with a gap would pass for the whole. */
async function distil(objective: string, room: number, judge: Judge): Promise<string | null> {
  const parts = split(objective, charsThatFit(objective, judge.contextTokens, 0.5));
  if (parts.length > MAX_PARTS) return null;
  const criteria: string[] = [];
  for (const [index, part] of parts.entries()) {
    const size = `Use at most ${Math.floor((room * 0.8) / parts.length)} characters.`;
    const { text, error } = await judge.ask({
      system: DISTILLER_INSTRUCTIONS,
      prompt: `Part ${index + 1} of ${parts.length}:\n${delimit('objective', part)}\n\n${size}`,
      tools: 'none',
      timeoutMs: judge.timeoutMs,
    });
    const answer = answerSchema.safeParse(jsonObjectsIn(text).at(-1));
    if (error || !answer.success) return null;
    criteria.push(...answer.data.criteria.map(oneLine).filter(Boolean));
  }
  return [...new Set(criteria)].map((text) => `- ${text}`).join('\n') || null;
}

/** Cuts at the end of a line where there is one in the second half of a part. */
function split(text: string, maxChars: number): string[] {
  const parts: string[] = [];
  for (let rest = text; rest !== '' && parts.length <= MAX_PARTS;) {
    const most = headOf(rest, maxChars);
    const lineEnd = most.lastIndexOf('\n') + 1;
    const part = most !== rest && lineEnd > most.length / 2 ? most.slice(0, lineEnd) : most;
    parts.push(part);
    rest = rest.slice(part.length);
  }
  return parts;
}
