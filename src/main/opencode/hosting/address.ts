import { isIPv4 } from 'node:net';
import { unescape } from 'node:querystring';
import { Refusal } from '../../../shared/errors';
import type { Endpoint } from '../api';

/** Reads an address as people paste it: with or without `http://`, a last slash, or `user:password@`. */
export function parseAddress(text: string): Endpoint {
  const typed = text.trim();
  const full = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `http://${typed}`;
  const url = URL.canParse(full) ? new URL(full) : null;
  // The text is not quoted, since it may hold a password.
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new Refusal('invalid', "That is not a server's address. Give one such as http://127.0.0.1:4096.");
  return {
    url: url.origin + url.pathname.replace(/\/+$/, ''),
    username: unescape(url.username) || 'opencode',
    password: unescape(url.password) || null,
  };
}

const THIS_MACHINE = new Set(['localhost', '[::1]', '0.0.0.0', '[::]']);

/** Equal for two spellings of one address. `URL` itself settles case and default ports. */
export function serverIdentity(address: string): string {
  const url = new URL(address);
  const hostname = url.hostname.replace(/\.$/, '');
  url.hostname = THIS_MACHINE.has(hostname) ? '127.0.0.1' : hostname;
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function isSameServer(one: string | null | undefined, other: string): boolean {
  return !!one && serverIdentity(one) === serverIdentity(other);
}

export function isLoopback(url: string): boolean {
  const { hostname } = new URL(url);
  return (
    hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))
  );
}

/** Null unless the password would cross a network in clear. */
export function plainHttpWarning({ url, password }: Endpoint): string | null {
  if (!password || url.startsWith('https:') || isLoopback(url)) return null;
  return `The password would go to ${new URL(url).host} over plain HTTP, where anyone on the way can read it. Use HTTPS or an SSH tunnel.`;
}
