import type { Command } from 'commander';
import type { Execute } from '../../shared/commands';
import type { GoalEdit } from '../../shared/commands/goals';
import { Refusal } from '../../shared/errors';
import { DEFAULT_CHECK_TIMEOUT_MS, type Check } from '../../shared/proof';
import { parseCost, parseCount, parseDuration, parseTokens } from '../../shared/quantities';
import { findGoal } from '../find-goal';
import { addMetricFlags, type MetricFlags } from './metric';
import { collect, optional, orNone, parseAuditor, parseModels } from './values';

/** What a goal is held to. The same flags start, edit, resume and schedule one. */
export interface TermFlags extends MetricFlags {
  check?: string[];
  /** False with --no-checks. */
  checks?: boolean;
  checkTimeout?: string;
  protect?: string[] | false;
  auditor?: string;
  maxRounds?: string;
  tokens?: string;
  cost?: string;
  time?: string;
  model?: string;
  variant?: string;
  unattended?: boolean;
  fallback?: string[] | false;
  autoContinue?: boolean;
  shareFolder?: boolean;
  after?: string;
}

export function addTermFlags(command: Command): Command {
  command
    .optionsGroup('Proof:')
    .option('--check <command>', 'a shell command that must pass; repeat it for more', collect)
    .option('--check-timeout <time>', 'how long each check may take (default: 10m)')
    .option('--protect <glob>', 'files that the agent must not change; repeat it for more', collect)
    .option('--auditor <provider/model>', 'the model that judges each round, "auto" or "off"');
  return addLimitFlags(addMetricFlags(command))
    .optionsGroup('While you are away:')
    .option('--unattended', 'get past questions, hangs and stalls alone; it never approves anything')
    .option('--no-unattended', 'stop and wait for you at each obstacle')
    .option('--fallback <provider/model>', 'takes over when the provider fails; repeat it for more', collect)
    .option('--no-fallback', 'use no other model')
    .optionsGroup('Pace:')
    .option('--auto-continue', 'send each round without asking')
    .option('--no-auto-continue', 'ask before each round')
    .option('--share-folder', 'run even while another goal works in the folder');
}

export function addLimitFlags(command: Command): Command {
  return command
    .optionsGroup('Limits ("none" lifts a budget):')
    .option('--max-rounds <n>', 'rounds before it stops and asks')
    .option('--tokens <n>', 'token budget, such as 200k or 1.5M')
    .option('--cost <dollars>', 'cost budget, such as 5 or 0.50')
    .option('--time <time>', 'working time, such as 90m or "1h 30m"');
}

export function addAfterFlag(command: Command): Command {
  return command
    .optionsGroup('Pace:')
    .option('--after <goal>', 'wait until that goal is complete, or "none"');
}

/** A flag that is absent leaves its field undefined. `present` are the checks of a goal being edited. */
export function termsOf(flags: TermFlags, present: Check[] = []): Omit<GoalEdit, 'objective' | 'after'> {
  return {
    limits: limitsOf(flags),
    checks: checksOf(flags, present),
    protect: flags.protect === false ? [] : flags.protect,
    auditor: optional('--auditor', parseAuditor, flags.auditor),
    model: flags.model,
    variant: flags.variant,
    unattended: flags.unattended,
    fallbackModels: flags.fallback === false ? [] : flags.fallback?.flatMap(parseModels),
    autoContinue: flags.autoContinue,
    shareFolder: flags.shareFolder,
  };
}

export function limitsOf(flags: TermFlags): GoalEdit['limits'] {
  const limits = {
    maxRounds: optional('--max-rounds', parseCount, flags.maxRounds),
    tokens: optional('--tokens', orNone(parseTokens), flags.tokens),
    cost: optional('--cost', orNone(parseCost), flags.cost),
    timeMs: optional('--time', orNone(parseDuration), flags.time),
  };
  const given = Object.entries(limits).filter(([, limit]) => limit !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export async function afterOf(execute: Execute, { after }: TermFlags): Promise<string | null | undefined> {
  if (after === undefined) return undefined;
  return after === 'none' ? null : (await findGoal(execute, after)).id;
}

function checksOf(flags: TermFlags, present: Check[]): Check[] | undefined {
  const timeoutMs = optional('--check-timeout', parseDuration, flags.checkTimeout);
  if (!flags.check && flags.checks === false) return [];
  if (!flags.check && timeoutMs === undefined) return undefined;
  const commands = flags.check ?? present.map(({ command }) => command);
  if (commands.length === 0)
    throw new Refusal('invalid', '--check-timeout has no check to time. Add one with --check.');
  return commands.map((command) => ({
    command,
    timeoutMs:
      timeoutMs ?? present.find((check) => check.command === command)?.timeoutMs ?? DEFAULT_CHECK_TIMEOUT_MS,
  }));
}
