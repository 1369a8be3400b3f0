import type { TimelineEntry } from '../../../shared/timeline';

/**
 * The `run` and `watch` of 0.1.0 follow their goal across an update of the app, and crash on an entry of a type that
 * they do not know. Newer clients say that they take all when they subscribe.
 */

const KNOWN_TYPES = new Set<TimelineEntry['type']>([
  ...(['created', 'prompted', 'reviewed', 'waited', 'interrupted', 'compacted'] as const),
  ...(['restarted', 'messaged', 'edited', 'accepted', 'resumed', 'settled'] as const),
]);

export function releasedEntries(timeline: TimelineEntry[]): TimelineEntry[] {
  return timeline.filter(({ type }) => KNOWN_TYPES.has(type));
}
