import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { useTask } from '../state/use-task';
import { Button } from './button';
import { Refused } from './notice';

interface ModalProps {
  label: string;
  className: string;
  /** Whether a click outside closes it too. */
  lightDismiss?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Modal({ label, className, lightDismiss, onClose, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, textarea, button')?.focus();
    // Closing it before it is removed hands the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={label}
      closedby={lightDismiss ? 'any' : undefined}
      onClose={onClose}
    >
      {children}
    </dialog>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  danger?: boolean;
  /** Absent in a dialog that only shows something. */
  confirm?: { label: string; run: () => Promise<unknown> };
  onClose: () => void;
  children: ReactNode;
}

/** Stays open, with the reason, if its command is refused. */
export function Dialog({ title, wide, danger, confirm, onClose, children }: DialogProps): ReactNode {
  const task = useTask();
  return (
    <Modal label={title} className={wide ? 'dialog dialog-wide' : 'dialog'} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (confirm) task.run(() => confirm.run().then(onClose));
        }}
      >
        <h2>{title}</h2>
        <div className="dialog-body">{children}</div>
        <div className="dialog-foot">
          <Refused failure={task.failure} />
          <div className="row end">
            <Button onClick={onClose}>{confirm ? 'Cancel' : 'Close'}</Button>
            {confirm && (
              <Button type="submit" look={danger ? 'danger' : 'primary'} busy={task.busy}>
                {confirm.label}
              </Button>
            )}
          </div>
        </div>
      </form>
    </Modal>
  );
}
