import { History, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Undo } from '../../shared/checkpoint';
import type { Goal } from '../../shared/goal';
import { Button } from '../ui/button';
import { labelOf, UndoDialog } from './undo-dialog';

const BUTTONS = {
  revert: { text: 'Revert', icon: Undo2, title: 'Take out this round, and keep the later ones' },
  restore: { text: 'Restore', icon: History, title: 'Put the files back as they were at this point' },
  undo: { text: 'Undo', icon: Undo2, title: 'Take back the last revert or restore' },
};

export function UndoButton({ goal, undo }: { goal: Goal; undo: Undo }): ReactNode {
  const [open, setOpen] = useState(false);
  const { text, icon, title } = BUTTONS[undo.kind];
  return (
    !goal.worktree?.removed && (
      <>
        <Button
          look="quiet"
          icon={icon}
          title={title}
          aria-label={labelOf(undo)}
          onClick={() => setOpen(true)}
        >
          {text}
        </Button>
        {open && <UndoDialog goal={goal} undo={undo} onClose={() => setOpen(false)} />}
      </>
    )
  );
}
