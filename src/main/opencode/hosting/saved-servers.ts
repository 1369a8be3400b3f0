import { z } from 'zod';
import type { DataFolder, Document } from '../../storage/data-folder';
import { isSameServer } from './address';

const savedServerSchema = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  username: z.string(),
  /** Null where no password is stored. */
  passwordStore: z.enum(['keychain', 'file']).nullable(),
});
export type SavedServer = z.infer<typeof savedServerSchema>;

const storedSchema = z.object({ servers: z.array(savedServerSchema) });

export const passwordName = (id: string): string => `connection:${id}`;

/** The servers that the person added by URL. Their passwords are kept apart, as secrets. */
export class SavedServers {
  private readonly document: Document<z.infer<typeof storedSchema>>;
  all: SavedServer[];

  constructor(folder: DataFolder) {
    this.document = folder.document('connections', storedSchema);
    this.all = this.document.load()?.servers ?? [];
  }

  at(url: string): SavedServer | undefined {
    // Version 0.1.0 could store one server under two spellings.
    return (
      this.all.find((server) => server.url === url) ??
      this.all.find((server) => isSameServer(server.url, url))
    );
  }

  put(server: SavedServer): void {
    this.save([...this.all.filter(({ id }) => id !== server.id), server]);
  }

  remove(id: string): void {
    this.save(this.all.filter((server) => server.id !== id));
  }

  private save(servers: SavedServer[]): void {
    this.document.save({ servers });
    this.all = servers;
  }
}
