import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button';
import { isWritten, placeOf, type Comment, type Comments } from './comments';

interface CommentBoxProps {
  comment: Comment;
  comments: Comments;
  /** Hands the focus back. */
  onDone: () => void;
}

export function CommentBox({ comment, comments, onDone }: CommentBoxProps): ReactNode {
  return (
    <div className="comment-box">
      <textarea
        ref={focusIfEmpty}
        aria-label={`Comment on ${placeOf(comment)}`}
        placeholder="What should change here?"
        dir="auto"
        value={comment.text}
        onChange={(event) => comments.put({ ...comment, text: event.target.value })}
        onBlur={() => isWritten(comment) || !document.hasFocus() || comments.remove([comment])}
        onKeyDown={(event) => {
          const isDone = event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey);
          if (!isDone || event.nativeEvent.isComposing) return;
          event.preventDefault();
          onDone();
        }}
      />
      <IconButton
        icon={Trash2}
        label="Delete this comment"
        onClick={() => {
          comments.remove([comment]);
          onDone();
        }}
      />
    </div>
  );
}

/** The diff gives the box its place a frame after React has made it. */
function focusIfEmpty(box: HTMLTextAreaElement | null): void {
  if (box?.value === '') requestAnimationFrame(() => box.focus());
}
