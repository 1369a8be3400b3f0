import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Refusal } from '../../../shared/errors';
import { clip, clipMiddle } from '../../../shared/format';
import type { ChangedFile, Finding, Inspection } from '../../../shared/proof';
import type { Workspace } from '../prover';
import { definitionsOf, type Definition } from './definitions';
import { protectionOf } from './protection';
import { MAX_UNTRACKED_FILES, MAX_UNTRACKED_MEGABYTES } from './scripts';
import { Snapshot, type Change, type SnapshotInfo } from './snapshot';
import { judgeByName, judgeByPatch, mayHoldTests, type TestChange } from './test-changes';

const MAX_LISTED_FILES = 300;
const MAX_LISTED_FINDINGS = 100;
const MAX_TEST_FILES = 200;
const MAX_DIFF_CHARS = 200_000;

export const digest = (...parts: string[]): string =>
  createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16);

const fingerprintOf = ({ path, from = '', mode, after }: Change): string =>
  [path, from, mode, after].join('\0');
const contentKey = ({ before, after }: Change): string => `${before}..${after}`;

type Suspicion = Omit<Finding, 'accepted'>;

/** Compares one goal's workspace with its start. What it remembers only saves work, or sharpens `state`. */
export class GoalGuard {
  private definitions: { key: string; list: Definition[] } | null = null;
  private testChanges = new Map<string, TestChange[]>();
  private readonly writtenByChecks = new Set<string>();

  constructor(private readonly info: SnapshotInfo) {}

  /** Fingerprints of the present changes, by which `inspect` tells what the checks wrote. */
  async beforeChecks(workspace: Workspace, signal: AbortSignal): Promise<Set<string>> {
    return new Set((await this.compare(workspace, signal)).map(fingerprintOf));
  }

  async inspect(workspace: Workspace, signal: AbortSignal, beforeChecks?: Set<string>): Promise<Inspection> {
    const snapshot = new Snapshot(workspace, this.info, signal);
    const all = await this.compare(workspace, signal);
    for (const change of all)
      if (beforeChecks && !beforeChecks.has(fingerprintOf(change))) this.writtenByChecks.add(change.path);

    const { prefix, inRepository, leftOut } = this.info;
    const changes = all.filter(({ path, from }) => path.startsWith(prefix) || from?.startsWith(prefix));
    const byAgent = changes.filter(({ path }) => !this.writtenByChecks.has(path));
    const suspicions = [
      ...(await this.changedDefinitions(all, snapshot)),
      ...this.changedProtected(all, workspace),
      ...(await this.changedTests(changes, snapshot)),
    ];
    return {
      state:
        !inRepository && leftOut === 'tracked-only' ? null : digest(byAgent.map(fingerprintOf).join('\0')),
      changedFiles: changes.slice(0, MAX_LISTED_FILES).map((change) => this.shown(change)),
      changedCount: changes.length,
      findings: listed(suspicions, workspace.accepted),
      note: noteOn(this.info),
    };
  }

  async diff(workspace: Workspace, path: string): Promise<string> {
    const changes = await this.compare(workspace);
    const change = changes.find((one) =>
      [one.path, one.from].some((name) => name && this.relative(name) === path),
    );
    if (!change) throw new Refusal('not-found', `${clip(path, 200)} has not changed since the goal began.`);
    const snapshot = new Snapshot(workspace, this.info);
    return clipMiddle(await snapshot.patch([change], []), MAX_DIFF_CHARS, 0.9);
  }

  /** The first call for a glob or a check also takes its ignored files into the snapshot. */
  async compare(workspace: Workspace, signal?: AbortSignal): Promise<Change[]> {
    const snapshot = new Snapshot(workspace, this.info, signal);
    const { prefix, top } = this.info;
    const commands = workspace.checks.map(({ command }) => command);
    const key = JSON.stringify(commands);
    if (this.definitions?.key !== key) {
      const readAtStart = (path: string): Promise<string | null> => snapshot.readAtStart(path);
      this.definitions = { key, list: await definitionsOf(commands, { prefix, top, readAtStart }) };
    }
    const { pathspecs } = protectionOf(workspace.protect, workspace.directory, prefix);
    const defining = this.definitions.list.map(({ path }) => `:(literal)${path}`);
    return snapshot.compare([...new Set([...pathspecs, ...defining])]);
  }

  private changedProtected(changes: Change[], { protect, directory }: Workspace): Suspicion[] {
    const protection = protectionOf(protect, directory, this.info.prefix);
    return changes.flatMap((change) => {
      const path = [change.from, change.path].find((name) => name && protection.covers(name));
      if (!path) return [];
      const isOutput = change.change === 'added' && this.writtenByChecks.has(path);
      const how =
        path === change.from
          ? `renamed to ${this.relative(change.path)}`
          : change.from
            ? 'added'
            : change.change;
      return {
        id: digest('protected', fingerprintOf(change)),
        kind: 'protected',
        path: this.relative(path),
        detail: isOutput
          ? 'A check wrote this new file in a protected place.'
          : `This protected file was ${how}.`,
        vetoes: !isOutput,
      };
    });
  }

  private async changedDefinitions(changes: Change[], snapshot: Snapshot): Promise<Suspicion[]> {
    const found: Suspicion[] = [];
    const texts = new Map<string, string | null>();
    for (const definition of this.definitions?.list ?? []) {
      const { path, label, command, vetoes } = definition;
      const change = changes.find((one) => one.path === path || one.from === path);
      if (!change) continue;
      const isGone = change.change === 'deleted' || change.path !== path;
      if (!texts.has(path)) texts.set(path, isGone ? null : await snapshot.readNow(path));
      const now = definition.extract(texts.get(path) ?? null);
      if (now === definition.atStart) continue;
      const how = isGone ? 'removed' : definition.atStart === definition.extract(null) ? 'added' : 'changed';
      found.push({
        id: digest('check-definition', path, label, now),
        kind: 'check-definition',
        path: this.relative(path),
        detail: `${label} was ${how}. The check "${clip(command, 100)}" depends on it.`,
        vetoes,
      });
    }
    return found;
  }

  private async changedTests(changes: Change[], snapshot: Snapshot): Promise<Suspicion[]> {
    const candidates = changes.filter(mayHoldTests);
    const oldFirst = candidates.toSorted(
      (a, b) => Number(a.change === 'added') - Number(b.change === 'added'),
    );
    const files = oldFirst.slice(0, MAX_TEST_FILES);
    const unread = files.filter((change) => !this.testChanges.has(contentKey(change)));
    const patch = unread.length > 0 ? await snapshot.patch(unread, ['-U0', '--full-index', '--text']) : '';
    const known = new Map([...this.testChanges, ...judgeByPatch(patch)]);
    this.testChanges = new Map(files.map(contentKey).map((key) => [key, known.get(key) ?? []]));

    return changes.flatMap((change) =>
      [...judgeByName(change), ...(this.testChanges.get(contentKey(change)) ?? [])].map(
        ({ kind, detail }) => ({
          id: digest(kind, detail, fingerprintOf(change)),
          kind,
          path: this.relative(change.path),
          detail,
          vetoes: false,
        }),
      ),
    );
  }

  private shown({ path, change, from }: Change): ChangedFile {
    return { path: this.relative(path), change, ...(from && { from: this.relative(from) }) };
  }

  private relative(path: string): string {
    return posix.relative(`/${this.info.prefix}`, `/${path}`);
  }
}

/** Vetoes come first. Those past the limit become one finding, so that none is lost and all can be accepted. */
function listed(suspicions: Suspicion[], accepted: string[]): Finding[] {
  const sorted = suspicions.toSorted((a, b) => Number(b.vetoes) - Number(a.vetoes));
  const rest = sorted.splice(MAX_LISTED_FINDINGS);
  const [first] = rest;
  if (first)
    sorted.push({
      ...first,
      id: digest(rest.map(({ id }) => id).join()),
      detail: `${first.detail} Further findings, not listed: ${rest.length - 1}.`,
    });
  return sorted.map((suspicion) => ({ ...suspicion, accepted: accepted.includes(suspicion.id) }));
}

function noteOn({ inRepository, leftOut }: SnapshotInfo): string | null {
  const notes = [
    !inRepository &&
      'This folder is not tracked by git. The guard compares it with a private copy, and cannot see into repositories below it.',
    leftOut === 'tracked-only' &&
      `Over ${MAX_UNTRACKED_FILES.toLocaleString('en-US')} files are untracked, so the guard watches only tracked files, protected files and check scripts.`,
    leftOut === 'large-files' &&
      `Untracked files over ${MAX_UNTRACKED_MEGABYTES} MB are watched only if protected.`,
  ];
  return notes.filter(Boolean).join(' ') || null;
}
