import { useEffect, useState } from 'react';
import type { FileStat } from '../../shared/commands/changes';
import type { LandingPreview } from '../../shared/commands/landing';
import type { Goal } from '../../shared/goal';
import { listPaths } from '../../shared/undo';
import { send } from '../state/bridge';

/** What lands is what the person had before them, though another client or a later round may change it at any time. */

/** By goal: its change when the review that is on screen opened. */
const readings = new Map<string, Promise<FileStat[]>>();

function listNow(id: string): Promise<FileStat[]> {
  const files = send('listChangedFiles', { id });
  // Whoever waits for it gets the failure, and nobody may.
  files.catch(() => {});
  return files;
}

/** Notes the change when a review opens on a goal that can land. */
export function useReading({ id, actions }: Goal, hasBegun: boolean): void {
  const [couldLand] = useState(actions.offered.includes('land'));
  useEffect(() => {
    if (couldLand && hasBegun) readings.set(id, listNow(id));
    return () => forgetReading(id);
  }, [id, couldLand, hasBegun]);
}

/** What the person changes from this window is no surprise to them. */
export function forgetReading(id: string): void {
  readings.delete(id);
}

function changedPaths(read: FileStat[], now: FileStat[]): string[] {
  const only = (these: FileStat[], those: FileStat[]): string[] => {
    const versions = new Set(those.map(({ version }) => version));
    return these.flatMap(({ path, version }) => (versions.has(version) ? [] : path));
  };
  return [...new Set([...only(now, read), ...only(read, now)])];
}

export const targetOf = ({ into, pullRequest }: LandingPreview, pr: boolean): string =>
  pr && 'branch' in pullRequest ? `${pullRequest.remote}/${pullRequest.branch}` : (into ?? 'no branch');

export interface AsRead {
  /** The review was on screen when the dialog opened. */
  wasReviewed: boolean;
  /** What the last look found. Nothing lands until the person accepts it. */
  news: string | null;
  /** Looks again, and says whether the change and its target are still the ones shown. */
  holds: (shown: LandingPreview, now: Promise<LandingPreview>, pr: boolean) => Promise<boolean>;
  accept: () => void;
}

export function useAsRead(id: string): AsRead {
  const [read, setRead] = useState(() => readings.get(id) ?? listNow(id));
  const [found, setFound] = useState<{ news: string; files: FileStat[] } | null>(null);
  const [wasReviewed] = useState(() => readings.has(id));
  return {
    wasReviewed,
    news: found?.news ?? null,
    async holds(shown, now, pr) {
      // A change that could not be listed was not read.
      const [before, files, preview] = await Promise.all([read.catch(() => []), listNow(id), now]);
      const paths = changedPaths(before, files);
      const [was, is] = [targetOf(shown, pr), targetOf(preview, pr)];
      const news = [
        paths.length > 0 && `The work changed while you were reading it: ${listPaths(paths, 5)}.`,
        was !== is && !preview.problem && `It would now go to ${is}, and not to ${was}.`,
      ].filter(Boolean);
      if (news.length > 0) setFound({ news: `Nothing has landed. ${news.join(' ')}`, files });
      return news.length === 0;
    },
    accept() {
      if (!found) return;
      const files = Promise.resolve(found.files);
      if (readings.has(id)) readings.set(id, files);
      setRead(files);
      setFound(null);
    },
  };
}
