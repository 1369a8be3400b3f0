import type { StartGoal } from '../../shared/commands/goals';
import type { Limits } from '../../shared/goal';
import { PROJECT_FILE, type ProjectTerms } from '../../shared/project-file';
import type { Project } from './project-file';

type Given = Pick<StartGoal, 'checks' | 'protect' | 'limits' | 'worktree'>;

const LIMIT_WORDS: Record<keyof Limits, string> = {
  maxRounds: 'round limit',
  tokens: 'token budget',
  cost: 'cost budget',
  timeMs: 'time budget',
};

/** A start with what its project file adds. Each term that was given stays as it was given. */
export function withProjectTerms<Input extends Given>(
  given: Input,
  project: Project | null,
  defaults: Limits,
): { input: Input; warnings: string[] } {
  if (!project) return { input: given, warnings: [] };
  const { path, terms, trusted, problem } = project.file;
  if (!terms) return { input: given, warnings: [`${PROJECT_FILE} is not used. ${problem}`] };
  if (!trusted) {
    const warning = `${path} is not used, since you have not trusted it as it is now. Read it, then run "goalkeeper trust" there.`;
    return { input: given, warnings: [warning] };
  }
  const { checks, protect, setup } = seenFrom(terms, project.up);
  const { allowed, warnings } = limitsWithin(terms.limits, defaults, given.limits);
  const input = {
    ...given,
    checks: given.checks ?? checks,
    protect: given.protect ?? protect,
    limits: { ...given.limits, ...allowed },
    worktree: given.worktree && { ...given.worktree, setup: given.worktree.setup ?? setup ?? undefined },
  };
  return { input, warnings: [...project.file.warnings, ...warnings] };
}

/** The file's limits that count: those that were not given, and are no higher than the person's settings. */
export function limitsWithin(
  asked: Partial<Limits>,
  defaults: Limits,
  given: Partial<Limits> = {},
): { allowed: Partial<Limits>; warnings: string[] } {
  const open = (Object.keys(asked) as (keyof Limits)[]).filter((name) => given[name] === undefined);
  const raises = (name: keyof Limits): boolean => (asked[name] ?? Infinity) > (defaults[name] ?? Infinity);
  return {
    allowed: Object.fromEntries(open.filter((name) => !raises(name)).map((name) => [name, asked[name]])),
    warnings: open
      .filter(raises)
      .map(
        (name) =>
          `${PROJECT_FILE} asks for a higher ${LIMIT_WORDS[name]} than your settings, so yours holds.`,
      ),
  };
}

/** The file's commands and globs, as they must be written in a folder below it. */
function seenFrom(terms: ProjectTerms, up: string): ProjectTerms {
  if (up === '') return terms;
  const runThere = (command: string): string => `cd ${up.slice(0, -1)} && ${command}`;
  const globThere = (glob: string): string => {
    const [, not = '', pattern = ''] = /^(!?)(.*)$/s.exec(glob) ?? [];
    return `${not}${up}${/[/\\][^/\\]/.test(pattern) ? pattern.replace(/^\.?\//, '') : `**/${pattern}`}`;
  };
  return {
    ...terms,
    checks: terms.checks.map((check) => ({ ...check, command: runThere(check.command) })),
    protect: terms.protect.map(globThere),
    setup: terms.setup && runThere(terms.setup),
  };
}
