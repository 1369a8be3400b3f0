import { clip } from '../../shared/format';
import { draftStore, useDraft } from '../state/drafts';

/** A line of a diff. A deleted one has its number in the old file, and any other in the new. */
export interface Line {
  side: 'additions' | 'deletions';
  number: number;
  code: string;
}

export interface Comment extends Line {
  path: string;
  /** The round whose diff it was made on, or null for the whole goal's. */
  round: number | null;
  text: string;
}

export type Place = Omit<Comment, 'text' | 'code'>;

const QUOTED_CHARS = 200;
const BLANK = { all: [] as Comment[] };

export const keyOf = ({ path, round, side, number }: Place): string => `${round}:${side}:${number}:${path}`;

export function placeOf({ path, side, number, round }: Place): string {
  const notes = [side === 'deletions' && 'a removed line', round !== null && `in round ${round}`].filter(
    Boolean,
  );
  return `${path}:${number}${notes.length > 0 ? ` (${notes.join(' ')})` : ''}`;
}

export const isWritten = ({ text }: Comment): boolean => text.trim() !== '';

/** The line is quoted, since its number may be out of date by the time the agent reads it. */
export function asFeedback(comments: Comment[]): string {
  return comments
    .filter(isWritten)
    .map(
      (comment) =>
        `${placeOf(comment)}\n> ${clip(comment.code.trim(), QUOTED_CHARS)}\n${comment.text.trim()}`,
    )
    .join('\n\n');
}

export interface Comments {
  all: Comment[];
  /** Adds the comment, or replaces the one at its place. */
  put: (comment: Comment) => void;
  remove: (comments: Comment[]) => void;
}

/** Each keystroke is stored, so a comment outlasts the view and a restart until it is sent or deleted. */
export function useComments(goalId: string): Comments {
  const key = `comments:${goalId}`;
  const [{ all }] = useDraft(key, BLANK);
  const store = draftStore(key, BLANK);
  return {
    all,
    put(comment) {
      const now = store.get().all;
      const index = now.findIndex((other) => keyOf(other) === keyOf(comment));
      store.set({ all: index < 0 ? [...now, comment] : now.with(index, comment) });
    },
    // By identity, so that one which was rewritten while the others were being sent stays.
    remove: (comments) => store.set({ all: store.get().all.filter((one) => !comments.includes(one)) }),
  };
}
