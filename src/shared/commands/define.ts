import type { z } from 'zod';

export interface CommandSpec<Input extends z.ZodType, Result> {
  input: Input;
  /** Carries the result's type; never set. */
  result?: Result;
}

export function command<Result>(): <Input extends z.ZodType>(input: Input) => CommandSpec<Input, Result> {
  return (input) => ({ input });
}

type Specs = Record<string, CommandSpec<z.ZodType, unknown>>;
export type ResultOf<Spec> = Spec extends CommandSpec<z.ZodType, infer Result> ? Result : never;

/** The functions that carry out a set of commands, on input that is already validated. */
export type Handlers<Commands extends Specs> = {
  [Name in keyof Commands]: (
    input: z.output<Commands[Name]['input']>,
  ) => ResultOf<Commands[Name]> | Promise<ResultOf<Commands[Name]>>;
};
