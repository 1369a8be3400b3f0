import { z } from 'zod';
import { DEFAULT_SETTINGS, settingsSchema, type Settings } from '../../shared/settings';
import { Emitter } from '../system/emitter';
import type { DataFolder, Document } from './data-folder';

/** Only what the person has set is stored, so that the rest follows the defaults. */
const storedSchema = z.object({ installation: z.string(), settings: settingsSchema.partial() });
type Stored = z.infer<typeof storedSchema>;

export class SettingsStore {
  readonly changed = new Emitter<Settings>();
  private readonly document: Document<Stored>;
  private stored: Stored;

  constructor(folder: DataFolder, newId: () => string) {
    this.document = folder.document('settings', storedSchema);
    const found = this.document.load();
    this.stored = found ?? { installation: newId(), settings: {} };
    if (!found) this.document.save(this.stored);
  }

  /** Tells this data folder's goals from a second Goalkeeper's. */
  get installation(): string {
    return this.stored.installation;
  }

  get(): Settings {
    return { ...DEFAULT_SETTINGS, ...this.stored.settings };
  }

  update(patch: Partial<Settings>): Settings {
    const given = Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));
    const next = { ...this.stored, settings: { ...this.stored.settings, ...given } };
    this.document.save(next);
    this.stored = next;
    this.changed.emit(this.get());
    return this.get();
  }
}
