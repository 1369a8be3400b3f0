import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { showChanges } from '../state/navigation';
import { IconButton } from '../ui/button';
import { keyOf, placeOf, type Comment, type Comments } from './comments';

interface PendingCommentsProps {
  goalId: string;
  written: Comment[];
  remove: Comments['remove'];
}

/** The comments on lines that go with the next message. */
export function PendingComments({ goalId, written, remove }: PendingCommentsProps): ReactNode {
  return (
    written.length > 0 && (
      <ul className="pending-comments" aria-label="Comments to send">
        {written.map((comment) => (
          <li key={keyOf(comment)}>
            <button
              type="button"
              className="file-row"
              title={comment.text}
              onClick={() => showChanges(goalId, { round: comment.round ?? undefined, path: comment.path })}
            >
              <code className="muted truncate">{placeOf(comment)}</code>
              <bdi className="grow truncate">{comment.text}</bdi>
            </button>
            <IconButton
              icon={X}
              label={`Delete the comment on ${placeOf(comment)}`}
              onClick={() => remove([comment])}
            />
          </li>
        ))}
      </ul>
    )
  );
}
