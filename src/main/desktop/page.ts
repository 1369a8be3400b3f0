import { app, protocol, session } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { buildPath } from './paths';

const SCHEME = 'app';
export const PAGE_ORIGIN = `${SCHEME}://goalkeeper`;
export const PAGE_URL = `${PAGE_ORIGIN}/index.html`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** Plain names only, so that no path leads out of the built page's folder. */
const BUILT_FILE = /^(\/\w[\w.-]*)+$/;

/** A scheme of its own gives the page an origin and a policy header, and none of `file:`'s reach. */
export function registerPageScheme(): void {
  const privileges = { standard: true, secure: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }]);
}

async function respond(request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  const type = MEDIA_TYPES[extname(pathname)];
  const isBuilt = request.url.startsWith(`${PAGE_ORIGIN}/`) && BUILT_FILE.test(pathname);
  const body = isBuilt ? await readFile(buildPath('renderer', pathname)).catch(() => null) : null;
  if (!body || !type) return new Response(null, { status: 404 });
  const headers = { 'content-type': type, 'content-security-policy': CONTENT_SECURITY_POLICY };
  return new Response(new Uint8Array(body), { headers });
}

/** Serves the built page, and denies it every permission, navigation and new window. */
export function servePage(): void {
  protocol.handle(SCHEME, respond);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // Off macOS, the spell checker downloads its dictionaries from Google.
  if (process.platform !== 'darwin') session.defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
