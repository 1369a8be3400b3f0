import type { GoalTerms } from '../../shared/commands/project';
import { readPath } from './path';

/** How a goal starts, and what it may do while the person is away. The form and a schedule share these. */
export interface NightTerms {
  /** Null for the app's setting. */
  unattended: boolean | null;
  /** Null for the app's setting. */
  fallbackModels: string[] | null;
  /** The lines of its field, as they are typed. */
  allowedFolders: string[];
  baseline: boolean;
}

export interface NightProps {
  terms: NightTerms;
  onChange: (patch: Partial<NightTerms>) => void;
}

type Terms = Pick<GoalTerms, 'unattended' | 'fallbackModels' | 'allowedDirectories' | 'baseline'>;

export function nightTermsOf(terms: Terms): NightTerms {
  return {
    unattended: terms.unattended ?? null,
    fallbackModels: terms.fallbackModels ?? null,
    allowedFolders: terms.allowedDirectories ?? [],
    baseline: terms.baseline ?? true,
  };
}

/** `home` is what `~` stands for, and empty on a remote server. */
export function readNightTerms(form: NightTerms, home: string): Terms {
  const folders = form.allowedFolders.map((line) => readPath(line, home)).filter(Boolean);
  return {
    unattended: form.unattended ?? undefined,
    fallbackModels: form.fallbackModels ?? undefined,
    allowedDirectories: folders.length > 0 ? folders : undefined,
    baseline: form.baseline ? undefined : false,
  };
}
