// A Debian package from the system's own dpkg-deb, where electron-builder would download a tool of its own.
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mustRun, root } from '../scripts/run.js';
import { APP_PACKAGES } from '../scripts/system-packages.js';
import { LINUX_EXECUTABLE } from './builder-config.js';
import { manifest } from './stage.js';

const HOME = 'opt/Goalkeeper';
const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
/** Newer releases add `t64` to some libraries' names. */
const depends = APP_PACKAGES.map((name) => (/^lib(gtk|asound)/.test(name) ? `${name}t64 | ${name}` : name));

const TEXT_FILES = {
  'DEBIAN/control': `Package: goalkeeper
Version: ${manifest.version}
Architecture: ${architecture}
Maintainer: ${manifest.author}
Section: devel
Priority: optional
Depends: ${depends.join(', ')}
Description: ${manifest.description}
`,
  'usr/share/applications/goalkeeper.desktop': `[Desktop Entry]
Type=Application
Name=${manifest.productName}
Comment=${manifest.description}
Exec=/${HOME}/${LINUX_EXECUTABLE}
Icon=goalkeeper
Categories=Development;
StartupWMClass=${manifest.productName}
`,
};

export async function buildDeb(unpacked, output) {
  const tree = join(output, 'deb');
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  rmSync(tree, { recursive: true, force: true });
  cpSync(unpacked, place(HOME), { recursive: true });
  cpSync(
    join(root, 'resources', 'icon-256.png'),
    place('usr/share/icons/hicolor/256x256/apps/goalkeeper.png'),
  );
  cpSync(join(root, 'LICENSE'), place('usr/share/doc/goalkeeper/copyright'));
  symlinkSync(`../../${HOME}/resources/bin/goalkeeper`, place('usr/bin/goalkeeper'));
  for (const [path, text] of Object.entries(TEXT_FILES)) writeFileSync(place(path), text);
  await mustRun('chmod', ['-R', 'u=rwX,go=rX', tree]);
  // Chromium's sandbox needs this where the system lets no ordinary user make a namespace.
  chmodSync(join(tree, HOME, 'chrome-sandbox'), 0o4755);

  const deb = join(output, `goalkeeper-${manifest.version}-linux-${architecture}.deb`);
  await mustRun('dpkg-deb', ['--root-owner-group', '-Zzstd', '-z6', '--build', tree, deb]);
  rmSync(tree, { recursive: true });
}
