import { runtime } from './runtime';

/** What `~` stands for in a path on that server. Empty where it is another machine. */
export function homeOn(connectionId: string): string {
  const { connections, host } = runtime.get();
  return connections.find(({ id }) => id === connectionId)?.remote ? '' : host.home;
}
