import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';

export interface Job {
  name: string;
  /** Null while it runs. */
  conclusion: 'success' | 'failure' | 'cancelled' | 'skipped' | null;
  log?: string;
  /** The place in `workflows` of the run that it is part of. */
  run?: number;
}

export interface Comment {
  id: number;
  /** The number of an issue or a pull request. */
  on: number;
  by: string;
  body: string;
  /** With these it is a comment on a line. */
  path?: string;
  line?: number;
  replyTo?: number;
  /** With this it is a review. */
  state?: 'CHANGES_REQUESTED' | 'APPROVED' | 'COMMENTED';
}

export type Hub = ReturnType<typeof createHub>;

const IDENTITY = ['-c', 'user.name=Bob', '-c', 'user.email=bob@example.invalid'];

/** What the stand-in knows, and what other people do there. Ann is signed in. */
export function createHub(folder: string) {
  let [lastNumber, lastId] = [0, 1000];
  const pathOf = (name: string) => join(folder, `${name}.git`);
  const git = (name: string, ...args: string[]) => {
    const { status, stdout } = spawnSync('git', ['-C', pathOf(name), ...args], { encoding: 'utf8' });
    return status === 0 ? stdout.trimEnd() : null;
  };
  const hub = {
    pathOf,
    git,
    issues: [],
    pulls: [],
    comments: [] as Comment[],
    /** Every job that has been reported. Its place here is its id. */
    jobs: [] as Job[],
    /** Runs of GitHub Actions, for every commit. */
    workflows: [] as { name: string; conclusion: string | null; event?: string }[],
    requests: [] as string[],
    /** From a path to where it has moved. */
    redirects: {} as Record<string, string>,
    permissions: { ann: 'admin', bob: 'write', rita: 'read' },
    trouble: null as 'outage' | 'rate-limit' | null,
    /** The jobs of a commit, given a way to read its files. */
    ci: (_read: (path: string) => string | null): Job[] => [],
    nextNumber: () => ++lastNumber,
    addIssue({ title, body = '', by = 'ann', labels = [], state = 'open' }) {
      hub.issues.push({ number: hub.nextNumber(), title, body, by, labels, state });
      return lastNumber;
    },
    comment: (comment: Omit<Comment, 'id'>) => void hub.comments.push({ id: ++lastId, ...comment }),
    /** Bob runs a script in a clone of the branch, and pushes what it changed. */
    push(branch: string, script: string, name = 'ann/app') {
      const commit = `git add -A; git ${IDENTITY.join(' ')} commit -qm "Bob's work"; git push -q`;
      const { status, stderr } = spawnSync(
        'sh',
        ['-ec', `git clone -q -b '${branch}' '${pathOf(name)}' .\n${script}\n${commit}`],
        { cwd: mkdtempSync(join(folder, 'clone-')), encoding: 'utf8' },
      );
      if (status !== 0) throw new Error(stderr);
    },
    /** Bob squashes a pull request into its base. */
    merge(number: number) {
      const pull = hub.pulls.find((one) => one.number === number);
      hub.push(pull.base, `git ${IDENTITY.join(' ')} merge -q --squash 'origin/${pull.head.split(':')[1]}'`);
      Object.assign(hub.close(number), { merged: true });
    },
    /** What is pushed to its branch afterwards is not part of it. */
    close(number: number) {
      const pull = hub.pulls.find((one) => one.number === number);
      const [owner, branch] = pull.head.split(':');
      return Object.assign(pull, { state: 'closed', lastHead: git(`${owner}/app`, 'rev-parse', branch) });
    },
  };
  return hub;
}
