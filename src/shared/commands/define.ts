import type { z } from 'zod';

/** Who may call a command. `person` is both the window and the command line. */
export type Audience = 'person' | 'window' | 'cli' | 'plugin';

export interface CommandSpec<Input extends z.ZodType, Result, For extends Audience = Audience> {
  audience: For;
  input: Input;
  /** Carries the result's type; never set. */
  result?: Result;
}

type Define<Result, For extends Audience> = <Input extends z.ZodType>(
  input: Input,
) => CommandSpec<Input, Result, For>;

// Overloads, since naming `Result` would keep a second type parameter from being inferred.
export function command<Result>(audience: 'person'): Define<Result, 'person'>;
export function command<Result>(audience: 'window'): Define<Result, 'window'>;
export function command<Result>(audience: 'cli'): Define<Result, 'cli'>;
export function command<Result>(audience: 'plugin'): Define<Result, 'plugin'>;
export function command<Result>(audience: Audience): Define<Result, Audience> {
  return (input) => ({ audience, input });
}

type Specs = Record<string, CommandSpec<z.ZodType, unknown>>;
export type ResultOf<Spec> = Spec extends CommandSpec<z.ZodType, infer Result> ? Result : never;

/** The functions that carry out a set of commands, on input that is already validated. */
export type Handlers<Commands extends Specs> = {
  [Name in keyof Commands]: (
    input: z.output<Commands[Name]['input']>,
  ) => ResultOf<Commands[Name]> | Promise<ResultOf<Commands[Name]>>;
};
