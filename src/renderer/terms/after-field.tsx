import type { ReactNode } from 'react';
import { clip } from '../../shared/format';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import { SelectField } from '../ui/fields';

export function AfterField({
  except,
  ...field
}: {
  except?: string;
  value: string;
  onChange: (id: string) => void;
}): ReactNode {
  const { grouped, goals } = useStore(runtime, (state) => state);
  const unfinished = [...grouped.running, ...grouped.waiting, ...grouped['needs-you']].filter(
    ({ id }) => id !== except,
  );
  const listed = field.value === '' || unfinished.some(({ id }) => id === field.value);
  return (
    <SelectField label="Start after" {...field}>
      <option value="">No other goal</option>
      {!listed && (
        <option value={field.value}>{goals.get(field.value)?.title ?? 'A goal that was cleared'}</option>
      )}
      {unfinished.map(({ id, title }) => (
        <option key={id} value={id}>
          {clip(title, 80)}
        </option>
      ))}
    </SelectField>
  );
}
