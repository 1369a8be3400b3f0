import { Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';

export type Parser<Value> = (typed: string) => Value;

/** Says in a refusal which flag or setting it is about. */
export function named<Value>(name: string, parse: Parser<Value>, typed: string): Value {
  try {
    return parse(typed);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.code, `${name}: ${error.message}`) : error;
  }
}

export function optional<Value>(
  name: string,
  parse: Parser<Value>,
  typed: string | undefined,
): Value | undefined {
  return typed === undefined ? undefined : named(name, parse, typed);
}

export function orNone<Value>(parse: Parser<Value>): Parser<Value | null> {
  return (typed) => (/^(none|off|null|unlimited)$/i.test(typed.trim()) ? null : parse(typed));
}

export function parseSwitch(typed: string): boolean {
  if (/^(true|on|yes|y|1)$/i.test(typed.trim())) return true;
  if (/^(false|off|no|n|0)$/i.test(typed.trim())) return false;
  throw new Refusal('invalid', `"${clip(typed, 40)}" is neither true nor false.`);
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): Parser<Choice> {
  return (typed) => {
    const choice = choices.find((each) => each === typed.trim().toLowerCase());
    if (choice) return choice;
    throw new Refusal('invalid', `"${clip(typed, 40)}" is not one of: ${choices.join(', ')}.`);
  };
}

/** Null lets Goalkeeper choose. */
export function parseAuditor(typed: string): string | null {
  if (/^(auto|null)$/i.test(typed.trim())) return null;
  return /^off$/i.test(typed.trim()) ? 'off' : typed.trim();
}

export function parseModels(typed: string): string[] {
  return typed.trim() === 'none' ? [] : typed.split(/[\s,]+/).filter(Boolean);
}

/** For a flag that can be given several times. */
export function collect(value: string, earlier: string[] | false | undefined): string[] {
  return [...(earlier || []), value];
}
