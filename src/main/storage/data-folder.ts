import { basename, join } from 'node:path';
import { z } from 'zod';
import { messageOf, parseInput, Refusal } from '../../shared/errors';
import type { Clock } from '../system/clock';
import { Emitter } from '../system/emitter';
import { readText, type Disk } from './disk';
import { formatOf, migrate, type Stored } from './migrations';

const versioned = z.looseObject({ formatVersion: z.number() });

/** One small JSON store, validated on reading, with a last good copy beside it. */
export interface Document<Value> {
  /** Null where there is none. Throws a `Refusal`, and touches nothing, if a newer Goalkeeper wrote it. */
  load(): Value | null;
  /** Throws a `Refusal` unless the value reads back whole. The stored one then still stands. */
  save(value: Value): void;
}

export interface Repaired<Value> {
  value: Value;
  /** What was wrong, for the person. */
  note: string;
}

/** A file's value, or why it has none. `stored` is its JSON in today's format, where it has that much. */
type Reading<Value> = { path: string } & ({ value: Value } | { cause: string; stored?: Stored });

export class DataFolder {
  /** What the person should know about files that could not be read. */
  problems: string[] = [];
  readonly problemsChanged = new Emitter<string[]>();

  constructor(
    readonly root: string,
    readonly disk: Disk,
    private readonly clock: Clock,
  ) {}

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  report(problem: string): void {
    if (!this.problems.includes(problem)) this.setProblems([...this.problems.slice(-49), problem]);
  }

  /** For a problem that has passed. */
  withdraw(problem: string): void {
    if (this.problems.includes(problem)) this.setProblems(this.problems.filter((other) => other !== problem));
  }

  setProblems(problems: string[]): void {
    this.problems = problems;
    this.problemsChanged.emit(problems);
  }

  /** `name` is a path below the folder, without `.json`. `repair` is tried where neither copy is valid. */
  document<Value extends object>(
    name: string,
    schema: z.ZodType<Value>,
    repair?: (stored: Stored) => Repaired<Value> | null,
  ): Document<Value> {
    const [path, lastGood] = [this.path(`${name}.json`), this.path(`${name}.last.json`)];
    const file = basename(name);
    // A file of an older format is migrated as it is read. The next save keeps it until the new one reads back.
    const save = (value: Value): void =>
      this.saveFile(path, lastGood, { formatVersion: formatOf(file), ...value });
    const load = (): Value | null => {
      const first = this.read(path, file, schema);
      if (first && 'value' in first) return first.value;
      const second = this.read(lastGood, file, schema);
      const damaged = [first, second].flatMap((reading) => (reading && 'cause' in reading ? [reading] : []));
      const good = second && 'value' in second ? second.value : null;
      const repaired = good ? null : damaged.map(({ stored }) => stored && repair?.(stored)).find(Boolean);
      const outcome = repaired?.note ?? (good ? 'Its last good copy is used.' : 'There is no good copy.');
      for (const reading of damaged) {
        const aside = `${reading.path}.damaged-${this.clock.now()}`;
        this.disk.move(reading.path, aside);
        this.report(`A damaged file was moved to ${aside}. ${reading.cause} ${outcome}`);
      }
      if (repaired) save(repaired.value);
      return repaired?.value ?? good;
    };
    return { load, save };
  }

  private read<Value>(path: string, file: string, schema: z.ZodType<Value>): Reading<Value> | null {
    const text = readText(this.disk, path);
    if (text === null) return null;
    let stored: Stored | undefined;
    try {
      const { formatVersion, ...found } = parseInput(versioned, JSON.parse(text));
      if (formatVersion <= formatOf(file)) {
        stored = migrate(file, formatVersion, found);
        return { path, value: parseInput(schema, stored) };
      }
    } catch (error) {
      // A parser's message can quote the file, and some files hold secrets.
      return {
        path,
        stored,
        cause: error instanceof SyntaxError ? 'It is not valid JSON.' : messageOf(error),
      };
    }
    throw new Refusal(
      'storage',
      `${path} was written by a newer Goalkeeper and is left as it is. Update Goalkeeper.`,
    );
  }

  private saveFile(path: string, lastGood: string, value: Record<string, unknown>): void {
    let movedAside = false;
    try {
      // The store's write can come up short without an error, so the good file steps aside first.
      movedAside = this.disk.move(path, lastGood);
      const text = this.disk.writeStore(path, value);
      if (readText(this.disk, path) !== text) throw new Error('it did not read back whole');
    } catch (error) {
      if (movedAside) this.disk.move(lastGood, path);
      else if (this.disk.read(path) && !this.isJson(path)) this.disk.remove(path);
      throw new Refusal(
        'storage',
        `Could not store ${path}: ${messageOf(error)}. Free some disk space, or check the folder's permissions.`,
      );
    }
  }

  private isJson(path: string): boolean {
    try {
      JSON.parse(readText(this.disk, path) ?? '');
      return true;
    } catch {
      return false;
    }
  }
}
