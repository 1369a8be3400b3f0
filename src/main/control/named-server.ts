import { z } from 'zod';
import { LOCAL_CONNECTION } from '../../shared/goal';
import { changed } from '../goals/record';
import type { Endpoint } from '../opencode/api';
import type { Services } from './services';

const storedSchema = z.object({
  named: z.object({ url: z.string(), username: z.string(), since: z.number() }).nullable(),
});

/**
 * Under `--server`, the connection `local` is the named server. A later start without it would look for those
 * goals' sessions on this machine, so the server becomes a connection of its own and they move to it.
 * A password that came from the environment is not stored.
 */
export function keepGoalsWithTheirServer(
  { folder, clock, goals, connections }: Pick<Services, 'folder' | 'clock' | 'goals' | 'connections'>,
  server: Endpoint | null,
): void {
  const document = folder.document('servers/named', storedSchema);
  const named = document.load()?.named;
  if (server) {
    const { url, username } = server;
    if (named?.url !== url) document.save({ named: { url, username, since: named?.since ?? clock.now() } });
  } else if (named) {
    for (const goal of goals.unfinished())
      if (goal.connectionId === LOCAL_CONNECTION && goal.createdAt >= named.since)
        goals.commit(changed({ ...goal, connectionId: connections.remember(named).id }));
    document.save({ named: null });
  }
}
