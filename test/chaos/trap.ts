import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { storedText } from '../support/stored';
import type { Stage } from './stage';

/**
 * Kills Goalkeeper from within a hook, a check or a call of git, since these moments are too brief to aim at from
 * outside. Each calls the trap with its name, which `$1` holds in a condition. `stored` looks into the goals' files.
 */
export async function setTrap(root: string, { dataDir, pid }: Stage) {
  const [path, armed, victim] = ['trap', 'armed', 'victim'].map((name) => join(root, name));
  const script = (file: string, lines: string[]) =>
    writeFileSync(file, `#!/bin/sh\n${lines.join('\n')}\n`, { mode: 0o755 });
  script(path, [
    `records() { for goal in '${dataDir}'/goals/*; do cat "$goal/goal.json" || cat "$goal/goal.last.json"; done; }`,
    `stored() { records 2>/dev/null | tr -d ' \\t\\n' | grep -q "$1"; }`,
    `has() { case "$1" in *"$2"*) ;; *) false ;; esac; }`,
    `[ -f '${armed}' ] && . '${armed}' && rm '${armed}' 2>/dev/null || exit 0`,
    `pid=$(cat '${victim}')`,
    `[ "$delay" = 0 ] && kill -9 "$pid" && exit 1`,
    `(sleep "$delay"; kill -9 "$pid") >/dev/null 2>&1 &`,
    // What a check leaves running is ended with it.
    `[ "$1" != check ] || wait`,
  ]);
  const { stdout: git } = await execa('sh', ['-c', 'command -v git']);
  script(join(root, 'bin', 'git'), [
    `[ -f '${armed}' ] || exec '${git}' "$@"`,
    `'${path}' "before git $*" </dev/null || exit 1`,
    `'${git}' "$@"; code=$?`,
    `'${path}' "after git $*" </dev/null; exit $code`,
  ]);

  return {
    path,
    /** For the Goalkeeper that was launched last. */
    arm(condition: string, delaySeconds: number) {
      writeFileSync(victim, String(pid()));
      writeFileSync(armed, `delay=${delaySeconds}\n${condition}\n`);
    },
    hasSprung: () => !existsSync(armed),
    disarm: () => rmSync(armed, { force: true }),
    /** What the goals were doing, as the disk has it. */
    storedStages: (): string[] =>
      readdirSync(join(dataDir, 'goals')).map((id) => {
        const { state } = JSON.parse(storedText(dataDir, `goals/${id}/goal`));
        return (state.phase ?? state.aftermath).kind;
      }),
  };
}

export type Trap = Awaited<ReturnType<typeof setTrap>>;
