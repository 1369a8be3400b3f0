import { z } from 'zod';
import { Refusal } from '../../shared/errors';
import type { Keychain, Secrets } from '../system/secrets';
import type { DataFolder } from './data-folder';

const secretSchema = z.object({ store: z.enum(['keychain', 'file']), value: z.string() });
const storedSchema = z.object({ secrets: z.record(z.string(), secretSchema) });
type Secret = z.infer<typeof secretSchema>;

/** One file that only the user can read. Where there is a keychain, its key encrypts each value. */
export function createSecrets(folder: DataFolder, keychain: Keychain | null): Secrets {
  const document = folder.document('secrets', storedSchema);
  const load = (): Record<string, Secret> => document.load()?.secrets ?? {};
  const save = (secrets: Record<string, Secret>): void => {
    document.save({ secrets });
    // The second write replaces the last good copy, where an old secret would otherwise live on.
    document.save({ secrets });
  };

  async function seal(value: string): Promise<Secret> {
    if (!keychain || !(await keychain.available())) return { store: 'file', value };
    return { store: 'keychain', value: (await keychain.encrypt(value)).toString('base64') };
  }

  async function unseal({ store, value }: Secret): Promise<string> {
    if (store === 'file') return value;
    if (!keychain)
      throw new Refusal(
        'unavailable',
        'The stored secret is in the system keychain, which only the desktop app can open. Open the app, or enter the secret again here.',
      );
    return keychain.decrypt(Buffer.from(value, 'base64')).catch(() => {
      throw new Refusal(
        'unavailable',
        'The system keychain did not release the stored secret. Unlock the keychain, or enter the secret again.',
      );
    });
  }

  return {
    async get(name) {
      const secret = load()[name];
      return secret ? unseal(secret) : null;
    },
    async set(name, value) {
      const secret = await seal(value);
      save({ ...load(), [name]: secret });
      return secret.store;
    },
    async remove(name) {
      const { [name]: removed, ...rest } = load();
      if (removed) save(rest);
    },
  };
}
