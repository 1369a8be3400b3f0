import type { z } from 'zod';
import { readText, type Disk } from './disk';

/** Each append begins with a line break, so a torn line before it spoils nothing else. */
export function appendLines(disk: Disk, path: string, values: unknown[]): void {
  if (values.length > 0) disk.append(path, values.map((value) => `\n${JSON.stringify(value)}`).join(''));
}

/** Null for a torn or unknown line. */
export function parseLine<Value>(line: string, schema: z.ZodType<Value>): Value | null {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

export function readLines<Value>(disk: Disk, path: string, schema: z.ZodType<Value>): Value[] {
  return (readText(disk, path) ?? '').split('\n').flatMap((line) => parseLine(line, schema) ?? []);
}
