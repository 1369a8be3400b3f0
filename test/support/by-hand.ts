import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionRef } from '../../src/shared/session';
import type { TestOpenCode } from './opencode';

/** What a person does in OpenCode's own interface, behind the adapter's back. */
export function byHand({ major, endpoint, project }: TestOpenCode, directory: string) {
  async function request(method: string, path: string, body?: object, folder = directory) {
    const { url, username, password } = endpoint;
    const where = encodeURIComponent(folder);
    const target = major === 1 ? `${path}?directory=${where}` : `/api${path}?location[directory]=${where}`;
    const headers = {
      authorization: `Basic ${btoa(`${username}:${password}`)}`,
      'content-type': 'application/json',
    };
    const response = await fetch(url + target, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    const reply = text ? JSON.parse(text) : null;
    return major === 1 ? reply : reply?.data;
  }

  return {
    request,
    undo({ sessionId }: SessionRef, messageID: string | null) {
      const path = `/session/${sessionId}`;
      if (messageID)
        return request('POST', `${path}/${major === 1 ? 'revert' : 'revert/stage'}`, { messageID });
      return major === 1 ? request('POST', `${path}/unrevert`) : request('DELETE', `${path}/revert`);
    },
    archive: ({ sessionId }: SessionRef) =>
      request(
        'PATCH',
        `/session/${sessionId}`,
        major === 1 ? { time: { archived: Date.now() } } : { archived: true },
      ),
    /** A project with a model of its own. On OpenCode 2, withdrawing it reloads every project. */
    async passingModel() {
      const config = { provider: { scripted: { models: { passing: {} } } } };
      const folder = project({ 'opencode.json': JSON.stringify(config) });
      const withdraw = () => {
        writeFileSync(join(folder, 'opencode.json'), '{}');
        return request('POST', major === 1 ? '/instance/dispose' : '/location/reload', undefined, folder);
      };
      return { directory: folder, model: 'scripted/passing', withdraw };
    },
  };
}
