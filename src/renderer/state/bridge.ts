import type { Bridge, BridgeName, InputOf, OutputOf } from '../../shared/commands';
import type { Failure, Outcome } from '../../shared/errors';

declare global {
  interface Window {
    goalkeeper: Bridge;
  }
}

/** A command that the runtime did not carry out. */
class CommandError extends Error {
  readonly code: Failure['code'];
  constructor({ code, message }: Failure) {
    super(message);
    this.code = code;
  }
}

export async function send<Name extends BridgeName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const command = window.goalkeeper[name] as (input: InputOf<Name>) => Promise<string>;
  const outcome = JSON.parse(await command(input)) as Outcome<OutputOf<Name>>;
  if (!outcome.ok) throw new CommandError(outcome.error);
  return outcome.value;
}

/** Anything else that is thrown on the way to a command is a complaint about what was typed. */
export function asFailure(error: unknown): Failure {
  return {
    code: error instanceof CommandError ? error.code : 'invalid',
    message: error instanceof Error ? error.message : String(error),
  };
}
