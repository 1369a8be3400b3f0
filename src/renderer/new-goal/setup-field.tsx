import type { ReactNode } from 'react';
import type { Folder } from '../state/connections';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/button';
import { TextField } from '../ui/fields';

interface Props {
  folder: Folder | null;
  value: string;
  onChange: (setup: string) => void;
}

export function SetupField({ folder, value, onChange }: Props): ReactNode {
  const { data: suggested } = useQuery('suggestSetup', folder);
  return (
    <>
      <TextField
        label="Set-up command"
        hint="Runs once in the worktree, before round 1."
        className="code"
        value={value}
        onChange={onChange}
      />
      {suggested && value.trim() === '' && (
        <div className="row">
          <Button onClick={() => onChange(suggested.command)}>
            Use <code>{suggested.command}</code>
          </Button>
          <span className="small muted">Suggested by {suggested.source}</span>
        </div>
      )}
    </>
  );
}
