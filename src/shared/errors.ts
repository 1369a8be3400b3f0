import type { z } from 'zod';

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

/** `checks[0].command`. Zod's own would load Zod with every use of this file. */
function fieldName(path: PropertyKey[]): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}

/** Parses input from a person or a client, and refuses it with the field's name and the cause. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const causes = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${fieldName(path)}: ${message}` : message));
  throw new Refusal('invalid', causes.join(' '));
}
