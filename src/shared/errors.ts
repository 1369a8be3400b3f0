import type { z } from 'zod';
import { describeIssue, fieldName } from './input-words';

export type RefusalCode =
  | 'invalid'
  | 'not-found'
  | 'stale'
  | 'conflict'
  | 'forbidden'
  | 'unavailable'
  | 'storage';

/** A command that was not carried out. The message names the cause and the remedy, and is safe to show. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

export interface Failure {
  code: RefusalCode | 'internal';
  message: string;
}

/** How a command's result crosses IPC and the socket. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; error: Failure };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  return { code: error instanceof Refusal ? error.code : 'internal', message: messageOf(error) };
}

/** Parses input from a person or a client, and refuses it with the field's name and the cause. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: describeIssue });
  if (result.success) return result.data;
  const causes = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => [fieldName(path), message].filter(Boolean).join(': '));
  throw new Refusal('invalid', [...new Set(causes)].join(' '));
}
