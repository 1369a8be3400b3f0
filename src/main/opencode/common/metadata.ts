import { z } from 'zod';
import type { Ownership } from '../../../shared/session';
import type { Prompt } from '../api';

/** What Goalkeeper writes in the metadata of sessions and messages. */
export type Metadata = Record<string, unknown> | undefined;

const ownershipSchema = z.object({
  id: z.string(),
  sessionId: z.string(),
  installation: z.string(),
  status: z.string(),
  note: z.string(),
});

export function ownershipIn(metadata: Metadata): Ownership | null {
  return metadata?.goalkeeper ? (ownershipSchema.safeParse(metadata.goalkeeper).data ?? null) : null;
}

/** Both versions replace the whole object on a write. */
export function withOwnership(metadata: Metadata, ownership: Ownership | null): Record<string, unknown> {
  const { goalkeeper: _, ...others } = metadata ?? {};
  return ownership ? { ...others, goalkeeper: ownership } : others;
}

export const JUDGE_TITLE = 'Goalkeeper judge';
/** Judges get deleted, so they are never known by their title: a model chooses a sub-agent's. */
export const JUDGE_METADATA = { goalkeeperJudge: true };

export function isJudge(metadata: Metadata): boolean {
  return metadata?.goalkeeperJudge === true;
}

export function authorMetadata(author: Prompt['author']): Record<string, unknown> {
  return { goalkeeperAuthor: author };
}

export function isOurPrompt(metadata: Metadata): boolean {
  return metadata?.goalkeeperAuthor === 'goalkeeper';
}
