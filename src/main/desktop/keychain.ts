import { safeStorage } from 'electron';
import type { Keychain } from '../system/secrets';

/** With no keyring, Chromium on Linux encrypts with a key that is the same everywhere, which hides nothing. */
function hasRealKey(): boolean {
  return (
    process.platform !== 'linux' ||
    !['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())
  );
}

/** Uses the synchronous calls, since Electron 41 has no others. */
export const keychain: Keychain = {
  available: async () => hasRealKey() && safeStorage.isEncryptionAvailable(),
  encrypt: async (text) => safeStorage.encryptString(text),
  decrypt: async (data) => safeStorage.decryptString(data),
};
