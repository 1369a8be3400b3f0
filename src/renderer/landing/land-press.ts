import { useEffect, useEffectEvent, useState } from 'react';
import type { LandingPreview } from '../../shared/commands/landing';
import type { Goal } from '../../shared/goal';
import { NOTICE_MS } from '../detail/steady-button';
import { targetOf } from './as-read';
import type { FileChoice } from './file-choices';

/** A press can come before the preview does. It lands only what the person had been shown by then. */

/** Something that the dialog shows and the review did not, and what to call it. */
type Revealed = [name: string, detail: string];

interface Shown {
  preview: LandingPreview;
  pr: boolean;
  choices: FileChoice[];
  warnings: string[];
}

export function revealedBy({ worktree }: Goal, wasReviewed: boolean, shown: Shown): Revealed[] {
  const { preview, pr, choices, warnings } = shown;
  const files = choices.filter(({ doubt, isTakenBack }) => !wasReviewed || doubt || isTakenBack);
  const goesElsewhere = pr || (worktree !== null && worktree.from !== preview.into);
  const named = (name: string, details: string[]): Revealed[] => details.map((detail) => [name, detail]);
  return [
    ...named('the warning', warnings),
    ...named(
      'the files',
      files.map(({ path, doubt }) => `${doubt} ${path}`),
    ),
    ...named('where it goes', goesElsewhere ? [`${targetOf(preview, pr)} ${preview.into}`] : []),
  ];
}

interface Standing {
  revealed: Revealed[];
  isLoading: boolean;
  isBlocked: boolean;
}

export interface LandPress {
  press: () => void;
  /** The person has changed what a press would do. */
  withdraw: () => void;
  /** A press waits for the preview. */
  isWaiting: boolean;
  /** Something has only just appeared. */
  isFresh: boolean;
  /** Why the last press landed nothing. */
  refusal: string | null;
}

export function useLandPress({ revealed, isLoading, isBlocked }: Standing, land: () => void): LandPress {
  const onScreen = revealed.map(String).join('\0');
  const [noticed, setNoticed] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => {
    const timer = setTimeout(() => setNoticed(new Set(onScreen.split('\0'))), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [onScreen]);
  const beyond = (known: ReadonlySet<string>): string[] => [
    ...new Set(revealed.flatMap((one) => (known.has(String(one)) ? [] : one[0]))),
  ];

  /** What had been noticed at the press that waits. */
  const [waiting, setWaiting] = useState<ReadonlySet<string> | null>(null);
  const [refusal, setRefusal] = useState<string | null>(null);
  const [accepted, setAccepted] = useState(0);
  if (waiting && !isLoading) {
    setWaiting(null);
    const unseen = new Intl.ListFormat('en').format(beyond(waiting));
    if (isBlocked) setRefusal('Nothing has landed. First settle what is shown above.');
    else if (unseen) setRefusal(`Nothing has landed. First look at ${unseen}, then land again.`);
    else setAccepted(accepted + 1);
  }
  const landNow = useEffectEvent(land);
  useEffect(() => {
    if (accepted > 0) landNow();
  }, [accepted]);
  return {
    press() {
      setRefusal(null);
      setWaiting(noticed);
    },
    withdraw() {
      setRefusal(
        waiting && 'Nothing has landed, since you changed something. Land again when you are ready.',
      );
      setWaiting(null);
    },
    isWaiting: waiting !== null,
    isFresh: beyond(noticed).length > 0,
    refusal,
  };
}
