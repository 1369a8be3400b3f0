import { CircleCheck, CircleDashed, LoaderCircle, Plus, Trash2, Unplug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SAMPLE_CONNECTION, type ConnectionInfo } from '../../shared/connection';
import { asFailure, send } from '../state/bridge';
import { LOCAL_CONNECTION_ID } from '../state/connections';
import { runtime } from '../state/runtime';
import { createStore, useStore } from '../state/store';
import { useTask } from '../state/use-task';
import { Button, IconButton } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { CheckField, TextField } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';

const HEALTH = {
  idle: { label: 'Not needed yet', icon: CircleDashed, tone: 'quiet' },
  connecting: { label: 'Connecting', icon: LoaderCircle, tone: 'running' },
  online: { label: 'Online', icon: CircleCheck, tone: 'done' },
  offline: { label: 'Offline', icon: Unplug, tone: 'failed' },
};
const SOURCES = {
  url: null,
  service: 'your OpenCode service',
  path: 'the opencode on your PATH',
  bundled: 'the bundled OpenCode',
};
const PASSWORD_STORES = {
  keychain: 'The password is kept in the system keychain.',
  file: 'The password is kept in a file that only you can read, since there is no system keychain.',
};

export function Connections(): ReactNode {
  const connections = useStore(runtime, (state) => state.connections);
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="OpenCode servers"
      aside={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a server
        </Button>
      }
    >
      <ul className="card divided">
        {connections.map((connection) => (
          <ConnectionRow key={connection.id} connection={connection} />
        ))}
      </ul>
      {adding && <AddConnection onClose={() => setAdding(false)} />}
    </Section>
  );
}

function ConnectionRow({ connection }: { connection: ConnectionInfo }): ReactNode {
  const { id: connectionId, name, url, source, version, health, passwordStore } = connection;
  const { label, icon: Icon, tone } = HEALTH[health];
  const [removing, setRemoving] = useState(false);
  const task = useTask();
  const facts = [
    label,
    version && `OpenCode ${version}`,
    (source && SOURCES[source]) ?? url,
    connection.remote && 'another file system',
  ];
  const problem = health === 'online' ? null : (task.failure?.message ?? connection.problem);
  return (
    <li className="item top">
      <Icon className="toned" data-tone={tone} aria-hidden />
      <div className="grow stack tight">
        <p className="strong">{name}</p>
        <p className="hint">{facts.filter(Boolean).join(' · ')}</p>
        {passwordStore && <p className="hint">{PASSWORD_STORES[passwordStore]}</p>}
        {problem && <Notice tone="attention">{problem}</Notice>}
      </div>
      {health !== 'online' && (
        <Button busy={task.busy} onClick={() => task.run(() => send('reconnect', { connectionId }))}>
          Connect
        </Button>
      )}
      {connectionId !== LOCAL_CONNECTION_ID && connectionId !== SAMPLE_CONNECTION && (
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
      )}
      {removing && (
        <Dialog
          title="Remove this server?"
          danger
          confirm={{ label: 'Remove', run: () => send('removeConnection', { connectionId }) }}
          onClose={() => setRemoving(false)}
        >
          <p>Goalkeeper forgets {name} and its password. Nothing changes on the server.</p>
        </Dialog>
      )}
    </li>
  );
}

/** Kept in memory only, since an address can hold a password. */
const typed = createStore({ url: '', name: '' });

function AddConnection({ onClose }: { onClose: () => void }): ReactNode {
  const { url, name } = useStore(typed, (state) => state);
  const [password, setPassword] = useState('');
  // Consent holds for the one address that was warned about.
  const [warning, setWarning] = useState<{ url: string; accepted: boolean }>();
  const warned = warning?.url === url;

  const server = {
    url,
    name: name || undefined,
    password: password || undefined,
    allowPlainHttp: warned && warning.accepted,
  };

  async function add(): Promise<void> {
    await send('addConnection', server);
    typed.set({ url: '', name: '' });
  }

  async function check(): Promise<void> {
    try {
      await send('checkConnection', server);
    } catch (error) {
      if (asFailure(error).code === 'forbidden' && !warned) setWarning({ url, accepted: false });
      throw error;
    }
  }

  return (
    <Dialog title="Add a server" confirm={{ label: 'Add', check, run: add }} onClose={onClose}>
      <TextField
        label="Address"
        placeholder="https://build-box:4096"
        required
        value={url}
        onChange={(text) => typed.set({ url: text })}
      />
      <TextField
        label="Name"
        placeholder="Optional"
        value={name}
        onChange={(text) => typed.set({ name: text })}
      />
      <TextField
        label="Password"
        type="password"
        hint="The server’s OPENCODE_SERVER_PASSWORD, if it has one."
        value={password}
        onChange={setPassword}
      />
      {warned && (
        <CheckField
          label="Send the password over plain HTTP"
          hint="Anyone on the network between the two machines can read it."
          value={warning.accepted}
          onChange={(accepted) => setWarning({ url, accepted })}
        />
      )}
    </Dialog>
  );
}
