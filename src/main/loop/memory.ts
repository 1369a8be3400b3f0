import type { Catalog } from '../../shared/catalog';

/** What the loop keeps of a goal between looks. Losing it costs time, never correctness. */
export interface Memory {
  /** Failed looks in a row, and those of them that no outage explains. */
  failures: number;
  unexpected: number;
  /** Sessions whose events concern the goal, beside its own. */
  members: Set<string>;
  /** What the session last looked like, and since when, in waking time. */
  stillness: { look: string; since: number };
  /** Waking time up to which work is booked; null while the goal does not work. */
  workingSince: number | null;
  /** The waking time at which the last prompt's request ended. */
  sentAt: number;
  catalog: { value: Catalog; at: number; revision: number } | null;
  /** How long the last read of the session took. */
  readMs: number;
  /** Reply text that OpenCode has streamed but not yet stored. */
  streaming: { messageId: string; text: string } | null;
}

export function newMemory(awakeMs: number): Memory {
  return {
    failures: 0,
    unexpected: 0,
    members: new Set(),
    stillness: { look: '', since: 0 },
    workingSince: null,
    sentAt: awakeMs,
    catalog: null,
    readMs: 0,
    streaming: null,
  };
}
