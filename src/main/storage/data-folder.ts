import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, parseInput, Refusal } from '../../shared/errors';
import type { Clock } from '../system/clock';
import { Emitter } from '../system/emitter';
import { readText, type Disk } from './disk';

export const FORMAT_VERSION = 1;

const versioned = z.looseObject({ formatVersion: z.number() });

/** One small JSON store, validated on reading, with a last good copy beside it. */
export interface Document<Value> {
  /** Null where there is none. Throws a `Refusal`, and touches nothing, if a newer Goalkeeper wrote it. */
  load(): Value | null;
  /** Throws a `Refusal` unless the value reads back whole. The stored one then still stands. */
  save(value: Value): void;
}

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

  setProblems(problems: string[]): void {
    this.problems = problems;
    this.problemsChanged.emit(problems);
  }

  /** `name` is a path below the folder, without `.json`. */
  document<Value extends object>(name: string, schema: z.ZodType<Value>): Document<Value> {
    const path = this.path(`${name}.json`);
    const lastGood = this.path(`${name}.last.json`);
    return {
      load: () => this.loadFile(path, schema) ?? this.loadFile(lastGood, schema),
      save: (value) => this.saveFile(path, lastGood, { formatVersion: FORMAT_VERSION, ...value }),
    };
  }

  private loadFile<Value>(path: string, schema: z.ZodType<Value>): Value | null {
    const text = readText(this.disk, path);
    if (text === null) return null;
    try {
      const { formatVersion, ...value } = parseInput(versioned, JSON.parse(text));
      if (formatVersion <= FORMAT_VERSION) return parseInput(schema, value);
    } catch (error) {
      const aside = `${path}.damaged-${this.clock.now()}`;
      this.disk.move(path, aside);
      // A parser's message can quote the file, and some files hold secrets.
      const cause = error instanceof Refusal ? error.message : 'It is not valid JSON.';
      this.report(
        `A damaged file was moved to ${aside}. ${cause} Its last good copy is used, if there is one.`,
      );
      return null;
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
      this.disk.writeStore(path, value);
      if (!this.holds(path, value)) throw new Error('it did not read back whole');
    } catch (error) {
      if (movedAside) this.disk.move(lastGood, path);
      else if (this.disk.read(path) && !this.isJson(path)) this.disk.remove(path);
      throw new Refusal(
        'storage',
        `Could not store ${path}: ${messageOf(error)}. Free some disk space, or check the folder's permissions.`,
      );
    }
  }

  private holds(path: string, value: unknown): boolean {
    return JSON.stringify(this.readJson(path)) === JSON.stringify(value);
  }

  private isJson(path: string): boolean {
    return this.readJson(path) !== undefined;
  }

  private readJson(path: string): unknown {
    try {
      return JSON.parse(readText(this.disk, path) ?? '');
    } catch {
      return undefined;
    }
  }
}
