import type { ReactNode } from 'react';
import { clip, formatClockTime } from '../../shared/format';
import type { Folder } from '../state/connections';
import { useNow } from '../state/use-now';
import { useQuery } from '../state/use-query';
import { SelectField } from '../ui/fields';

interface SessionFieldProps {
  label: string;
  /** The name of choosing no session. */
  none: string;
  folder: Folder | null;
  value: string;
  onChange: (sessionId: string) => void;
}

export function SessionField({ none, folder, ...field }: SessionFieldProps): ReactNode {
  const { data: sessions, failure } = useQuery('listSessions', folder);
  const now = useNow();
  const emptiness = sessions?.length === 0 && 'This folder has no sessions yet.';
  return (
    <SelectField
      {...field}
      hint={folder ? (failure?.message ?? emptiness) : 'Choose a folder to list its sessions.'}
    >
      <option value="">{none}</option>
      {field.value && !sessions?.some(({ id }) => id === field.value) && <option>{field.value}</option>}
      {sessions?.map(({ id, title, updatedAt }) => (
        <option key={id} value={id}>
          {`${clip(title, 70)} · ${formatClockTime(updatedAt, now)}`}
        </option>
      ))}
    </SelectField>
  );
}
