import { ArrowRight, Dot, Minus, Plus, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileStat } from '../../shared/commands/changes';
// oxlint-disable-next-line import/no-unassigned-import -- It loads with these components, and not at launch.
import '../styles/changes.css';

const CHANGES: Record<FileStat['change'], { icon: LucideIcon; label: string; tone: string }> = {
  added: { icon: Plus, label: 'Added', tone: 'done' },
  modified: { icon: Dot, label: 'Modified', tone: 'attention' },
  deleted: { icon: Minus, label: 'Deleted', tone: 'failed' },
  renamed: { icon: ArrowRight, label: 'Renamed', tone: 'running' },
};

export function ChangeIcon({ change }: Pick<FileStat, 'change'>): ReactNode {
  const { icon: Icon, label, tone } = CHANGES[change];
  return (
    <span className="change-icon toned" data-tone={tone} role="img" aria-label={label} title={label}>
      <Icon aria-hidden />
    </span>
  );
}

/** The folder gives way first, so that the file's name stays whole. */
export function FilePath({ path }: { path: string }): ReactNode {
  const cut = path.lastIndexOf('/') + 1;
  return (
    <span className="file-path" title={path}>
      <span className="muted truncate">{path.slice(0, cut)}</span>
      <span className="truncate">{path.slice(cut)}</span>
    </span>
  );
}

export function Counts({ files }: { files: FileStat[] }): ReactNode {
  const [added, removed] = (['added', 'removed'] as const).map((field) =>
    files.reduce((sum, file) => sum + file[field], 0),
  );
  const only = files.length === 1 ? files[0]?.omitted : null;
  return (
    <span className="counts">
      {only === 'binary' && <span className="muted">binary</span>}
      {only === 'too-large' && !added && !removed && <span className="muted">large</span>}
      {Boolean(added) && (
        <span className="toned" data-tone="done">
          +{added?.toLocaleString('en')}
        </span>
      )}
      {Boolean(removed) && (
        <span className="toned" data-tone="failed">
          −{removed?.toLocaleString('en')}
        </span>
      )}
    </span>
  );
}

export function FileRow({ file, children }: { file: FileStat; children?: ReactNode }): ReactNode {
  return (
    <>
      <ChangeIcon change={file.change} />
      <FilePath path={file.path} />
      {children}
      <Counts files={[file]} />
    </>
  );
}
