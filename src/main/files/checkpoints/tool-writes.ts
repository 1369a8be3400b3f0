import { posix } from 'node:path';
import type { ToolCall } from '../../../shared/session';
import type { Stat } from '../../system/file-system/api';
import { folderOf } from '../../system/file-system/names';
import type { Store } from './store';

/** Whether one of the agent's tools could have made a change. */

export type Write = NonNullable<ToolCall['writes']>;

/** A file's time comes from a clock that ticks every few milliseconds, or every two seconds. */
const lagOf = (time: number): number => (time % 1000 === 0 ? 2000 : 20);

const covers = ({ from, until }: Write, time: number): boolean =>
  time >= from - lagOf(time) && time <= (until ?? Infinity) + 1;

export class ToolWrites {
  private readonly anywhere: Write[];

  private constructor(
    private readonly all: Write[],
    private readonly named: Map<string, Write[]>,
  ) {
    this.anywhere = all.filter(({ paths }) => paths === 'anywhere');
  }

  static async of(store: Store, writes: Write[]): Promise<ToolWrites> {
    const { prefix } = store.info;
    const given = writes.flatMap((write) =>
      (write.paths === 'anywhere' ? [] : write.paths).map((path) => ({
        write,
        path: /^(\/|[a-z]:)/i.test(path) ? path : store.full(posix.join(prefix, path)),
      })),
    );
    // A deleted file has no real path, though its folder has.
    const real = await store.files.realPaths(given.flatMap(({ path }) => [path, posix.dirname(path)]));
    const named = new Map<string, Write[]>();
    for (const [at, { write, path }] of given.entries())
      for (const name of new Set([path, real[2 * at], `${real[2 * at + 1]}/${posix.basename(path)}`])) {
        const key = name?.slice(store.full('x').length - 1) ?? '';
        if (name === store.full(key)) named.set(key, [...(named.get(key) ?? []), write]);
      }
    return new ToolWrites(writes, named);
  }

  /** A shell, or another tool that can write anywhere, was running then. */
  ranAt(time: number): boolean {
    return this.anywhere.some((write) => covers(write, time));
  }

  /** For git's own records, which have whole seconds. */
  ranInSecond(time: number): boolean {
    return this.anywhere.some(({ from, until }) => from < time + 1000 && time <= (until ?? Infinity));
  }

  wroteAt(time: number): boolean {
    return this.all.some((write) => covers(write, time));
  }

  get wroteAtAll(): boolean {
    return this.all.length > 0;
  }

  /** `since` is when the last checkpoint was read. A file that is older than that came with its folder. */
  couldWrite(path: string, { changedAt }: Stat, isNew: boolean, since: number): boolean {
    if (this.ranAt(changedAt) || this.named.get(path)?.some((write) => covers(write, changedAt))) return true;
    return this.anywhere.length > 0 && (changedAt <= since || (isNew && this.wroteAt(changedAt)));
  }

  /** All that is known of a deletion is that it came no later than the last change to its folder. */
  couldDelete(path: string, folders: Map<string, Stat | null>): boolean {
    let nearest = folderOf(path);
    while (nearest && folders.get(nearest)?.kind !== 'folder') nearest = folderOf(nearest);
    const latest = folders.get(nearest)?.changedAt ?? Infinity;
    return this.named.has(path) || this.anywhere.some(({ from }) => from - lagOf(latest) <= latest);
  }
}
