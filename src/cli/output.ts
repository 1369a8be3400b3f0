import type { Failure } from '../shared/errors';
import { plainJson, plainText, plainValue } from './plain-text';
import { createStyle, type Style } from './views/style';

export type View<Value> = (value: Value, style: Style) => string;

/** All printing goes through here, so no view ever sees a control sequence, and --json stays one value. */
export class Output {
  private printedJson = false;

  constructor(readonly json: boolean) {}

  result<Value>(value: Value, view: View<Value>): void {
    if (this.json) this.printJson(value);
    else print(process.stdout, value, view);
  }

  /** A file or a pipe gets every byte, as a patch needs. A terminal gets it as plain text. */
  bytes(bytes: Buffer): void {
    process.stdout.write(process.stdout.isTTY ? plainText(bytes.toString()) : bytes);
  }

  /** What happens on the way to the result. With --json it goes to stderr. */
  progress<Value>(value: Value, view: View<Value>): void {
    print(this.json ? process.stderr : process.stdout, value, view);
  }

  /** A remark beside the result. */
  note(text: string): void {
    print(process.stderr, text, (plain, style) => style.dim(plain));
  }

  fail(error: Failure): void {
    if (this.json) this.printJson({ error });
    process.stderr.write(
      `${createStyle(process.stderr).tone('failed', 'Error:')} ${plainText(error.message)}\n`,
    );
  }

  private printJson(value: unknown): void {
    if (!this.printedJson) process.stdout.write(`${plainJson(value)}\n`);
    this.printedJson = true;
  }
}

function print<Value>(stream: NodeJS.WriteStream, value: Value, view: View<Value>): void {
  const text = view(plainValue(value), createStyle(stream));
  if (text !== '') stream.write(`${text}\n`);
}
