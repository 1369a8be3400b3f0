import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Unlike `disabled`, it keeps the focus. */
  busy?: boolean;
}

export function Button({ look = 'plain', icon: Icon, busy, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button button-${look}`} aria-disabled={busy || undefined} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      className="button button-quiet button-icon"
    >
      <Icon aria-hidden />
    </button>
  );
}
