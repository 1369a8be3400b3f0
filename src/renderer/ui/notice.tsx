import { CircleAlert, Info, LoaderCircle, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Failure } from '../../shared/errors';

const ICONS = { failed: CircleAlert, attention: TriangleAlert, quiet: Info };

interface NoticeProps {
  tone: keyof typeof ICONS;
  children: ReactNode;
  action?: ReactNode;
}

export function Notice({ tone, children, action }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'failed' ? 'alert' : 'note'}>
      <Icon aria-hidden />
      <div className="notice-text">{children}</div>
      {action && <div className="row">{action}</div>}
    </div>
  );
}

/** Why a command was refused, beside the control that sent it. */
export function Refused({ failure, retry }: { failure: Failure | null; retry?: ReactNode }): ReactNode {
  return (
    failure && (
      <Notice tone="failed" action={retry}>
        {failure.message}
      </Notice>
    )
  );
}

export function Loading({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="loading" role="status">
      <LoaderCircle className="spin" aria-hidden />
      {children}
    </p>
  );
}

export function Empty({
  title,
  text,
  children,
}: {
  title: string;
  text: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <p className="strong">{title}</p>
      <p className="muted">{text}</p>
      {children}
    </div>
  );
}
