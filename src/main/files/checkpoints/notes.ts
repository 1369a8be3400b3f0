import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../../shared/errors';
import { FileFailure } from '../../system/file-system/api';
import { writeWhole } from '../../system/write-whole';

/** What one checkpoint leaves for the next, beside the trees. */
const notesSchema = z.object({
  /** Of the person's index and exclude file, when they were last copied. */
  copiedIndex: z.string().default(''),
  /** The repository has the goal's marker, which tells it from one that takes its place. */
  isMarked: z.boolean().default(false),
  /** The store holds only what changed, and reads the rest from the repository. */
  isShrunk: z.boolean().default(false),
  /** Submodules and nested repositories. */
  nested: z.array(z.string()).default([]),
  links: z.array(z.string()).default([]),
  hasTooManyLinked: z.boolean().default(false),
  /** Files that were read so soon after a change that git's times would miss the next, each with its signature. */
  recent: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** Each ignored file or folder that was seen and still exists, and who made it. */
  ignored: z.array(z.tuple([z.string(), z.enum(['start', 'person', 'agent', 'check'])])).default([]),
  /** The path of each private file of the person's, by the id of each content that it has had. */
  privateContent: z.record(z.string(), z.string()).default({}),
  privateReadAt: z.number().default(0),
  /** When the files were last read from the person's hands. If only ignored ones had changed, no checkpoint tells. */
  personsUntil: z.number().default(0),
  /** The person's ignored files and folders that went while the agent worked. */
  lost: z.array(z.string()).default([]),
  /** Commits of this goal's work that were made for a goal that follows it. */
  carriedIn: z.array(z.string()).default([]),
});
export type Notes = z.infer<typeof notesSchema>;
export type IgnoredBy = Notes['ignored'][number][1];

/** In the data folder, wherever the store is. */
export class NotesFile {
  private known: Notes | null = null;

  constructor(private readonly path: string) {}

  get(): Notes {
    try {
      this.known ??= notesSchema.parse(
        existsSync(this.path) ? JSON.parse(readFileSync(this.path, 'utf8')) : {},
      );
      return this.known;
    } catch (error) {
      throw new FileFailure(`${this.path} cannot be read: ${messageOf(error)}`);
    }
  }

  update(changes: Partial<Notes>): void {
    const next = { ...this.get(), ...changes };
    if (!isDeepStrictEqual(next, this.known)) this.write(next);
  }

  reset(): void {
    this.write(notesSchema.parse({}));
  }

  private write(notes: Notes): void {
    try {
      writeWhole(this.path, JSON.stringify(notes));
    } catch (error) {
      throw new FileFailure(messageOf(error));
    }
    this.known = notes;
  }
}
