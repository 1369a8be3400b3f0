import { ATTACHMENT_LIMITS, TOO_MANY_ATTACHMENTS, type GivenAttachment } from '../../shared/attachments';
import { LIMITS } from '../../shared/limits';
import { send } from '../state/bridge';
import { draft } from './draft';
import type { AttachedFile } from './form';

/**
 * The content of the draft's attachments. It is too large for the draft's own storage, so it lies in the
 * page's private file system. A removed file stays there until the next launch, for Undo.
 */
const storage = navigator.storage.getDirectory().then(async (root) => {
  const folder = await root.getDirectoryHandle('attachments', { create: true });
  const inUse = draft.get().attachments.map(({ key }) => key);
  for await (const key of folder.keys()) if (!inUse.includes(key)) await folder.removeEntry(key);
  return folder;
});

export function contentOf(files: AttachedFile[]): Promise<GivenAttachment[]> {
  return Promise.all(
    files.map(async ({ key, name, mime }) => {
      const handle = await (await storage).getFileHandle(key).catch(() => null);
      if (!handle)
        throw new Error(`The attachment ${name} is no longer stored. Remove it, and attach it again.`);
      return { name, mime, url: await (await handle.getFile()).text() };
    }),
  );
}

/** Stores files that the runtime would take together with `others`, and else throws its reason. */
export async function keepFiles(given: GivenAttachment[], others: AttachedFile[]): Promise<AttachedFile[]> {
  const checked = await send('checkAttachments', { attachments: [...given, ...(await contentOf(others))] });
  return Promise.all(
    given.map(async ({ url }, index) => {
      const key = crypto.randomUUID();
      const file = await (await (await storage).getFileHandle(key, { create: true })).createWritable();
      await file.write(url);
      await file.close();
      return { ...checked[index]!, key };
    }),
  );
}

export async function attach(files: File[]): Promise<void> {
  const { id, attachments } = draft.get();
  // Told from the sizes, so that a huge file is never read.
  const sizes = [...attachments.map(({ bytes }) => bytes), ...files.map(({ size }) => size)];
  if (sizes.length > LIMITS.attachments) throw new Error(TOO_MANY_ATTACHMENTS);
  if (sizes.reduce((sum, size) => sum + size, 0) > LIMITS.attachmentBytes)
    throw new Error(`That is too large to attach. A goal takes ${ATTACHMENT_LIMITS}.`);
  const kept = await keepFiles(await Promise.all(files.map(read)), attachments);
  // The draft may have been started or discarded meanwhile.
  if (draft.get().id === id) draft.set({ attachments: [...draft.get().attachments, ...kept] });
}

async function read(file: File): Promise<GivenAttachment> {
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.addEventListener('loadend', resolve);
    reader.readAsDataURL(file);
  });
  if (typeof reader.result !== 'string')
    throw new Error(`${file.name} cannot be read. Attach files, not a folder.`);
  return { name: file.name, mime: file.type, url: reader.result };
}
