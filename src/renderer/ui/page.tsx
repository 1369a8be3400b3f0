import type { KeyboardEventHandler, ReactNode } from 'react';

interface PageProps {
  title: string;
  subtitle?: string;
  actions?: ReactNode;
  footer?: ReactNode;
  onKeyDown?: KeyboardEventHandler;
  children: ReactNode;
}

export function Page({ title, subtitle, actions, footer, onKeyDown, children }: PageProps): ReactNode {
  return (
    <>
      <header className="page-header">
        <h1 className="truncate" title={title} dir="auto">
          {title}
        </h1>
        {subtitle && <span className="subtitle truncate">{subtitle}</span>}
        <div className="row">{actions}</div>
      </header>
      <div className="page-scroll" onKeyDown={onKeyDown}>
        <div className="page-body">{children}</div>
      </div>
      {footer}
    </>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <div className="section-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
