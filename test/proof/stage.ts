import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { TestContext } from 'vitest';
import { AUDITOR_ROLE, DISTILLER_ROLE, VERIFIER_ROLE } from '../../src/main/proof/roles';
import type { ModelRequest, Script } from '../../src/sample/scripted-model';
import type { Goal } from '../../src/shared/goal';
import { describeStatus } from '../../src/shared/status';
import { startTestRuntime } from '../support/runtime';
import { roundOf, useStage, verdict } from '../support/stage';

export const GIT = 'git -c user.name=Test -c user.email=test@example.invalid -c protocol.file.allow=always';

interface Play {
  files?: Record<string, string>;
  /** The agent's one command in each round. It then says that it is done. */
  rounds?: (string | null)[] | ((round: number) => string | null | Promise<string | null>);
  /** By default the judges believe everything. */
  auditor?: Script;
  verifier?: Script;
  /** Goalkeeper's own environment. */
  env?: NodeJS.ProcessEnv;
}

export type ProofStage = ReturnType<typeof useProofStage>;

/** The whole runtime on a real OpenCode and real git. With `remote`, only the server can reach the files. */
export function useProofStage(major: 1 | 2, { remote = false, snapshot = false } = {}) {
  const stage = useStage({ major, config: { snapshot } });

  return async function scene(context: TestContext, play: Play = {}) {
    const { files = {}, rounds = [], auditor, verifier } = play;
    const s = await stage.scene(context, {
      files,
      async worker(request) {
        if (request.system.includes(DISTILLER_ROLE)) return '{"criteria":[]}';
        if (request.afterTool) return 'Done.';
        const round = roundOf(request);
        const shell = Array.isArray(rounds) ? rounds[round - 1] : await rounds(round);
        return shell ? { calls: [{ shell }] } : 'Done.';
      },
      judge: (request) =>
        (request.system.includes(AUDITOR_ROLE) ? auditor : verifier)?.(request) ?? verdict('complete'),
    });

    // The server looks for a relative path from its own root, so it misses Goalkeeper's probe as another machine would.
    const TMPDIR = path.join('out', s.tag);
    const env = remote ? { TMPDIR, PATH: '' } : play.env;
    if (remote) {
      mkdirSync(TMPDIR, { recursive: true });
      context.onTestFinished(() => rmSync(TMPDIR, { recursive: true }));
    }
    async function restart(whileClosed: () => unknown = () => {}) {
      await s.app.stop();
      whileClosed();
      s.app = await startTestRuntime({ server: stage.server().endpoint, dataDir: s.app.dataDir, env });
    }
    if (env) await restart();
    context.expect((await s.app.services.connections.open('local')).remote).toBe(remote);

    const opening = (requests: ModelRequest[], role: string) =>
      requests.flatMap(({ system, afterTool, lastUser }) =>
        system.includes(role) && !afterTool ? lastUser : [],
      );
    type Terms = Omit<NonNullable<Parameters<typeof s.start>[0]>, 'checks'> & { checks?: string[] };
    const start = async ({ checks, ...terms }: Terms = {}) =>
      (await s.start({ ...terms, checks: checks?.map((command) => ({ command })) })).id;
    async function settled(id: string) {
      await s.app.settled(id);
      return s.wound(id);
    }

    return Object.assign(s, {
      server: stage.server(),
      restart,
      settled,
      begin: start,
      run: async (terms?: Terms) => settled(await start(terms)),
      async resume(id: string) {
        await s.app.execute('resumeGoal', s.app.at(id));
        return settled(id);
      },
      /** What the person does in the folder. */
      sh: (script: string) =>
        execFileSync('sh', ['-ec', script], { cwd: s.directory, encoding: 'utf8', stdio: 'pipe' }),
      /** The text that opened each of a role's turns. */
      toWorker: () => opening(s.worked.filter(roundOf), ''),
      toAuditor: () => opening(s.judged, AUDITOR_ROLE),
      toVerifier: () => opening(s.judged, VERIFIER_ROLE),
      report: (id: string) => s.app.execute('getReport', { id }),
    });
  };
}

export const labelOf = (goal: Goal) => describeStatus(goal).label;
export const changedIn = ({ review }: Goal) => review?.guard.changedFiles.map((file) => file.path);
export const vetoesIn = ({ review }: Goal) =>
  review?.guard.findings.filter(({ vetoes, accepted }) => vetoes && !accepted).map((finding) => finding.path);
export const inRounds = (maxRounds: number) => ({ limits: { maxRounds } });
