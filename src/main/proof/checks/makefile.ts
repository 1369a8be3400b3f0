export const MAKEFILE_NAMES = ['GNUmakefile', 'makefile', 'Makefile'];

export interface Rule {
  prerequisites: string[];
  recipe: string[];
}

export interface Makefile {
  /** In the order of the file. Several rules for one target are merged. */
  rules: Map<string, Rule>;
  /** Every line that assigns to each variable. */
  variables: Map<string, string[]>;
}

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Reads rules and assignments as they are written. It expands nothing, and follows no `include`. */
export function parseMakefile(text: string | null): Makefile {
  const makefile: Makefile = { rules: new Map(), variables: new Map() };
  let open: Rule[] = [];
  for (const line of (text ?? '').replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    if (line.startsWith('\t')) {
      if (!/^\s*(#|$)/.test(line)) for (const rule of open) rule.recipe.push(line.trim());
      continue;
    }
    const variable = /^(?:(?:export|override) +)*([\w.-]+) *[:?+!]*=/.exec(line.trim())?.[1];
    const [, targets, prerequisites = '', inline] = /^([^:#=]+)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (variable)
      makefile.variables.set(variable, [...(makefile.variables.get(variable) ?? []), line.trim()]);
    else if (targets) {
      open = wordsOf(targets).map((target) => {
        const rule = makefile.rules.get(target) ?? { prerequisites: [], recipe: [] };
        rule.prerequisites.push(...wordsOf(prerequisites));
        if (inline) rule.recipe.push(inline.trim());
        makefile.rules.set(target, rule);
        return rule;
      });
    }
  }
  return makefile;
}
