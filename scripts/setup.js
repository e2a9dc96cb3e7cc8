// Makes a checkout ready to run. It needs nothing but Node, and does nothing when all is in place.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const root = join(import.meta.dirname, '..');
const forTests = process.argv.includes('--tests');
const canUseApt = process.getuid?.() === 0 && existsSync('/usr/bin/apt-get');

/** @param {string} message */
function say(message) {
  console.error(`setup: ${message}`);
}

/**
 * Output goes to stderr, because stdout belongs to the command that follows.
 * @param {string} command
 * @returns {boolean}
 */
function run(command) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, { cwd: root, env, shell: true, stdio: ['ignore', 2, 2] }).status === 0;
}

/**
 * @param {string} message
 * @param {string} command
 */
function runOrExit(message, command) {
  say(message);
  if (run(command)) return;
  say(`\`${command}\` failed; its messages above say why.`);
  process.exit(1);
}

/**
 * @param {string} command
 * @returns {boolean}
 */
function succeeds(command) {
  return spawnSync(command, { cwd: root, shell: true, stdio: 'ignore' }).status === 0;
}

/**
 * Runs a step unless its stamp shows that it was done for these very inputs.
 * @param {string} stamp
 * @param {string} inputs
 * @param {() => void} step
 */
function once(stamp, inputs, step) {
  const path = join(root, stamp);
  const digest = createHash('sha1').update(inputs).digest('hex');
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  rmSync(path, { force: true });
  step();
  writeFileSync(path, digest);
}

/** @returns {void} */
function installDependencies() {
  const isInstalled = existsSync(join(root, 'node_modules')) && succeeds('npm ls --include=dev');
  if (!isInstalled) runOrExit('installing dependencies', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}

/** @returns {string} */
function sourceTimes() {
  const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' }).map((name) =>
    join('src', name),
  );
  const files = [...sources, 'package.json', 'tsconfig.json', 'scripts/build.js'];
  return files.map((file) => `${file} ${statSync(join(root, file)).mtimeMs}`).join();
}

/**
 * @param {string} name
 * @returns {boolean}
 */
function installDebianPackage(name) {
  if (!canUseApt) return false;
  say(`installing Debian's ${name}`);
  return run(`apt-get update -qq; apt-get install -y -qq --no-install-recommends ${name}`);
}

/** @returns {Promise<void>} */
async function ensureBrowser() {
  const built = pathToFileURL(join(root, 'dist/visit/render/find-browser.js')).href;
  /** @type {typeof import('../src/visit/render/find-browser.js')} */
  const { findBrowser, browserInstallCommand } = await import(built);
  // A wrong SITEMILL_BROWSER is for the command to report.
  if (await findBrowser().catch(() => true)) return;
  const gaveUp = join(root, 'node_modules/.sitemill-no-browser');
  if (forTests || !existsSync(gaveUp)) {
    say("no browser found; downloading Playwright's Chromium");
    if (run('npx --no playwright install chromium-headless-shell') || installDebianPackage('chromium-headless-shell'))
      return;
    writeFileSync(gaveUp, '');
  }
  say(`no browser, so pages that need JavaScript will fail. To get one: ${browserInstallCommand()}`);
}

/** @returns {void} */
function ensureRedis() {
  if (succeeds('redis-server --version') || installDebianPackage('redis-server')) return;
  say('no redis-server on PATH, so the tests of --redis cannot run. Install Redis to include them.');
}

once('node_modules/.sitemill-installed', readFileSync(join(root, 'package-lock.json'), 'utf8'), installDependencies);
// Running needs no declarations, and they take most of a build's time.
once('dist/.built', sourceTimes(), () => runOrExit('building', 'node scripts/build.js'));
await ensureBrowser();
if (forTests) ensureRedis();
