import { randomBytes } from 'node:crypto';
import type { PromptIds } from '../api';

let lastStamp = 0n;

/** As OpenCode makes them: the low 48 bits of milliseconds * 4096 + a counter, then 14 random characters. */
export function newPromptIds(): PromptIds {
  const now = BigInt(Date.now()) * 4096n;
  lastStamp = now > lastStamp ? now : lastStamp + 1n;
  const id = BigInt.asUintN(48, lastStamp).toString(16).padStart(12, '0') + randomBytes(7).toString('hex');
  return { messageId: `msg_${id}`, partId: `prt_${id}` };
}

/** The servers answer another shape with an error of their own, rather than with "not found". */
export function isSessionId(text: string): boolean {
  return /^ses[\w-]{1,200}$/.test(text);
}

export interface ModelRef {
  providerID: string;
  id: string;
  variant?: string;
}

/** A model's own id may hold slashes; a provider's never does. */
export function modelRef(name: string, variant: string | null = null): ModelRef {
  const [providerID = '', ...rest] = name.split('/');
  return { providerID, id: rest.join('/'), ...(variant !== null && { variant }) };
}

export function modelName({ providerID, id }: ModelRef): string {
  return `${providerID}/${id}`;
}

/** Sessions store "no variant" as `default`. */
export function variantOf({ variant }: { variant?: string }): string | null {
  return variant && variant !== 'default' ? variant : null;
}
