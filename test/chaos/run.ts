import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { startScriptedModel } from '../../src/sample/scripted-model';
import type { Goal } from '../../src/shared/goal';
import { setStage, type Setup, type Stage } from './stage';
import { tally } from './tally';
import { CHECK, jobIn, MOMENTS, objectiveOf, sessionsOf, Witness } from './witness';

const GOALS_AT_ONCE = 3;
/** A restart gives every goal a fresh look, so only a calm can show one that is stuck. */
const KILLS_BETWEEN_CALMS = 10;
const STUCK_AFTER_MS = 180_000;
const MOMENT_PATIENCE_MS = 60_000;
const POLL_MS = 300;

export interface Result {
  kills: { goalkeeper: number; opencode: number };
  goals: number;
  rounds: number;
  freshSessions: number;
  doubled: string[];
  lost: string[];
  stuck: string[];
  /** A second server beside the first, one left after quitting, a Goalkeeper that died by itself, or a session too many. */
  other: string[];
}

/** Kills one Goalkeeper and its OpenCode, again and again, while goals run. */
export class Run {
  private readonly witness = new Witness();
  private readonly kills = { goalkeeper: 0, opencode: 0 };
  private readonly stuck = new Map<string, string>();
  private readonly other: string[] = [];
  private readonly acknowledged = new Set<string>();
  /** For each goal's folder, the kills of OpenCode before the goal was asked for. */
  private readonly killsBefore = new Map<string, number>();
  private goals: Goal[] = [];
  private stage!: Stage;

  constructor(
    private readonly setup: Setup,
    private readonly root: string,
    private readonly random: () => number,
    private readonly say: (line: string) => void,
  ) {}

  async go(kills: number): Promise<Result> {
    const model = await startScriptedModel(this.witness.script, { record: false });
    this.stage = await setStage(this.setup, this.root, model.url);
    const feeding = new AbortController();
    try {
      const settings = { maxConsecutiveErrors: 1_000, minRoundIntervalMs: 0, notifyOnCompletion: false };
      await this.insist(() => this.stage.ask((execute) => execute('updateSettings', settings)));
      await this.insist(() => this.topUp());
      const fed = this.feed(feeding.signal);
      for (let done = 1; done <= kills; done++) {
        await this.killOnce();
        if (done % KILLS_BETWEEN_CALMS !== 0 || done === kills) continue;
        await this.calmUntilEachMoves();
        this.say(`${done} of ${kills} kills, ${this.goals.length} goals`);
      }
      feeding.abort();
      await fed;
      await this.calmUntil(() => false);
    } finally {
      feeding.abort();
      if ((await this.stage.close()) > 0) this.other.push('A server was left running after Goalkeeper quit.');
      await model.stop();
    }
    return this.result();
  }

  private async killOnce() {
    const { stage, witness, random } = this;
    // Either may be next, but neither falls far behind: a short run must hit both.
    const lead = this.kills.goalkeeper - this.kills.opencode;
    const hitsServer = random() < 0.5 + lead / 4;
    // A third of the kills fall anywhere, start-up included. The rest aim at the hand-overs, which are brief.
    const moment = random() < 1 / 3 ? null : MOMENTS[Math.floor(random() * MOMENTS.length)]!;
    const delayMs = random() * (moment ? 300 : 3_000);
    if (moment)
      await once(witness.moments, moment, { signal: AbortSignal.timeout(MOMENT_PATIENCE_MS) }).catch(
        () => {},
      );
    await delay(delayMs);

    if (!stage.running()) this.other.push('Goalkeeper ended by itself.');
    if (hitsServer && stage.running()) {
      const pid = await this.insist(
        async () => (await stage.serverPid()) ?? Promise.reject(new Error('No server runs.')),
      );
      witness.serverKills = ++this.kills.opencode;
      await stage.killServer(pid);
    } else {
      this.kills.goalkeeper++;
      await stage.restartGoalkeeper();
    }
    const servers = (await stage.ownServers()).length + Number(this.setup.service);
    if (servers > 1) this.other.push(`${servers} servers ran on one data folder.`);
  }

  private async feed(signal: AbortSignal) {
    while (!signal.aborted) {
      await this.topUp().catch(() => {});
      await delay(POLL_MS);
    }
  }

  /** A start that a kill cuts may or may not have made a goal, so the list decides. */
  private async topUp() {
    await this.refresh();
    const running = this.goals.filter(({ id, status }) => status === 'active' && !this.stuck.has(id));
    for (let count = running.length; count < GOALS_AT_ONCE; count++) {
      const job = this.killsBefore.size;
      const directory = join(this.root, 'projects', String(job));
      this.killsBefore.set(directory, this.witness.serverKills);
      mkdirSync(directory, { recursive: true });
      await execa('git', ['init', '--quiet'], { cwd: directory });
      const input = {
        directory,
        objective: objectiveOf(job),
        checks: [{ command: CHECK }],
        unattended: true,
      };
      this.acknowledged.add((await this.stage.ask((execute) => execute('startGoal', input))).id);
    }
  }

  private async refresh() {
    this.goals = await this.stage.ask((execute) => execute('listGoals', {}));
  }

  private async calmUntilEachMoves() {
    const { witness } = this;
    const before = new Map(
      this.goals.map(({ id, objective }) => [id, witness.finishedRound(jobIn(objective))]),
    );
    await this.calmUntil(
      ({ id, objective }) => witness.finishedRound(jobIn(objective)) > (before.get(id) ?? -1),
    );
  }

  /** Kills nothing until each goal is complete or passes `moved`. Any other end is a stuck goal. */
  private async calmUntil(moved: (goal: Goal) => boolean) {
    const deadline = performance.now() + STUCK_AFTER_MS;
    for (let waiting = true; waiting; await delay(POLL_MS)) {
      await this.insist(() => this.refresh());
      const open = this.goals.filter(
        (goal) => goal.status !== 'complete' && !this.stuck.has(goal.id) && !moved(goal),
      );
      for (const { id, status, reason, activity, note } of open)
        if (status !== 'active' || performance.now() > deadline)
          this.stuck.set(id, `Goal ${id} is ${status}: ${JSON.stringify({ reason, activity, note })}`);
      waiting = open.length > 0;
    }
  }

  private async insist<Value>(action: () => Promise<Value>) {
    const deadline = performance.now() + STUCK_AFTER_MS;
    for (; ; await delay(POLL_MS)) {
      try {
        return await action();
      } catch (error) {
        if (performance.now() > deadline) throw error;
      }
    }
  }

  private result(): Result {
    const { kills, goals, other } = this;
    writeFileSync(join(this.root, 'model-requests.json'), JSON.stringify([...this.witness.sightings]));
    const stuck = [...this.stuck.values()];
    const result: Result = {
      kills,
      goals: goals.length,
      rounds: 0,
      freshSessions: 0,
      doubled: [],
      lost: [],
      stuck,
      other,
    };
    for (const { id, objective, directory, rounds, status } of goals) {
      const job = jobIn(objective);
      const sightings = this.witness.sightings.get(job) ?? [];
      const sessions = new Set(sightings.map(({ sessionId }) => sessionId)).size;
      result.freshSessions += Math.max(0, sessions - 1);
      if (status === 'complete' && sessions !== sessionsOf(job))
        other.push(`Goal ${id} worked in ${sessions} sessions, and should have in ${sessionsOf(job)}.`);
      const counted = tally({
        sightings,
        serverKillsBefore: this.killsBefore.get(directory) ?? 0,
        rounds,
        complete: status === 'complete',
      });
      result.rounds += counted.rounds;
      for (const kind of ['doubled', 'lost'] as const)
        for (const [round, why] of counted[kind]) result[kind].push(`Goal ${id}, round ${round}: ${why}.`);
    }
    for (const id of this.acknowledged)
      if (!goals.some((goal) => goal.id === id)) result.lost.push(`Goal ${id} was started, and is gone.`);
    return result;
  }
}
