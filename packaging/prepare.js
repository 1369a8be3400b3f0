// npm's `prepare` step: builds the app for `npm pack`, and for an install from a git URL or a folder.
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  unlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { build, install } from '../scripts/prepare.js';
import { main, root } from '../scripts/run.js';

const { env } = process;

/**
 * For a git URL, npm runs a second npm in a temporary clone, and by mistake passes --global on to it.
 * That one moves the half-made installation aside and links the clone in its place, which leaves a dead
 * link once the clone is deleted. This puts the installation back.
 */
function undoLinkToClone() {
  const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const modules = join(
    env.npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
  );
  const installation = join(modules, name);
  if (!existsSync(installation) || !lstatSync(installation).isSymbolicLink()) return;
  const aside = readdirSync(modules).find((entry) => entry.startsWith(`.${name}-`));
  if (!aside || realpathSync(installation) !== realpathSync(root)) return;
  unlinkSync(installation);
  renameSync(join(modules, aside), installation);
}

await main(async () => {
  // Whoever runs `npm ci` builds next. It is also how the packages are installed below.
  if (env.npm_command === 'ci') return 0;
  // Set only for that second npm. The first runs this script again afterwards.
  if (env._PACOTE_NO_PREPARE_) {
    undoLinkToClone();
    return 0;
  }
  for (const flag of ['global', 'location', 'prefix', 'dry_run', 'json']) delete env[`npm_config_${flag}`];
  await install();
  await build();
  return 0;
});
