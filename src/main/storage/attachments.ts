import type { Attachment } from '../opencode/api';
import type { DataFolder } from './data-folder';
import { readText } from './disk';
import type { GoalStore } from './goal-store';

/** The files that came with a goal. They stand apart from its record, which is rewritten at every change. */

interface Stores {
  folder: DataFolder;
  goals: GoalStore;
}

const FILE = 'attachments.json';

export function storeAttachments({ folder, goals }: Stores, id: string, attachments: Attachment[]): void {
  folder.disk.write(goals.pathOf(id, FILE), JSON.stringify(attachments));
}

export function readAttachments({ folder, goals }: Stores, id: string): Attachment[] {
  const text = readText(folder.disk, goals.pathOf(id, FILE));
  if (text === null) throw new Error(`The goal's attachments are missing from ${goals.pathOf(id)}.`);
  return JSON.parse(text) as Attachment[];
}
