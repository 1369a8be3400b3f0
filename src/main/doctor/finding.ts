import type { Diagnosis } from '../../shared/connection';

type Topic = Diagnosis['topic'];

export function ok(topic: Topic, detail: string): Diagnosis {
  return { topic, state: 'ok', detail, remedy: null, command: null };
}

/** Goals run, but something will be missing or may go wrong. */
export function warning(
  topic: Topic,
  detail: string,
  remedy: string,
  command: string | null = null,
): Diagnosis {
  return { topic, state: 'warning', detail, remedy, command };
}

/** Goals cannot run until it is fixed. */
export function problem(
  topic: Topic,
  detail: string,
  remedy: string,
  command: string | null = null,
): Diagnosis {
  return { topic, state: 'problem', detail, remedy, command };
}
