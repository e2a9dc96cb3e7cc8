import { quoted } from '../../shell.js';
import { browserInstallCommand } from '../../visit/render/find-browser.js';
import type { Diagnosis } from './diagnosis.js';
import type { DebugOptions } from './options.js';
import type { Subject } from './subject.js';

/** A page that keeps less of its words than this may have lost content to extraction. */
const LOW_KEPT_SHARE = 0.3;
const TIME_FACTOR = 3;

/** The one command most likely to help. */
export function adviceFor(
  findings: Omit<Diagnosis, 'next'>,
  subject: Subject,
  options: DebugOptions,
): Diagnosis['next'] {
  const { status, reason = '', quality, browser } = findings;
  const page = quoted(subject.name);
  const judgedBy = options.export === undefined ? '' : ` --export ${quoted(options.export)}`;
  const again = (why: string, flags: string): Diagnosis['next'] => ({
    why,
    command: `sitemill debug ${page} --out ${quoted(options.out)}${judgedBy} ${flags}`.trim(),
  });
  const warnings = quality?.warnings.join('\n') ?? '';
  const install = browserInstallCommand({ headed: options.headed });

  if (reason === 'robots') return again('If the site is your own', '--ignore-robots');
  if (reason === 'login-wall' && !subject.saved)
    return { why: 'Sign in, then pass the saved file as --cookies', command: `sitemill login ${page}` };
  if (browser.why.endsWith(install)) return { why: 'Install a browser', command: install };
  if (reason === 'timeout' || /time ran out/.test(warnings))
    return again('Give the page longer', `--timeout ${options.timeout * TIME_FACTOR}`);
  if (options.render === 'never' && (status !== 'ok' || quality?.partial))
    return again('Let its scripts run', '--render auto');
  if (reason === 'empty' || /still says|empty shell|unanswered|^A timer/m.test(warnings))
    return again('Name an element of the missing content', "--wait-for 'SELECTOR'");
  if (reason === 'bot-challenge')
    return {
      why: 'Ask the owner for access, or convert a copy saved from your browser',
      command: 'sitemill convert FILE',
    };
  if (status !== 'ok' && findings.words.rendered !== undefined) return again('Watch the page load', '--headed');
  if (status !== 'ok') return again('Check the address and the access, then try again', '');

  const isOverridden = options.selector !== undefined || options.wholePage;
  const isDoubtful =
    (quality?.kept ?? 1) < LOW_KEPT_SHARE ||
    (quality?.grade !== 'A' && !quality?.partial && findings.dropped.length > 0);
  if (isDoubtful && !isOverridden)
    return again('If your text is marked as dropped, keep it by its selector below, or with', '--whole-page');
  if (options.export !== undefined && !subject.saved)
    return {
      why: 'Bring the export up to date, with any options that you gave here',
      command: `sitemill crawl --out ${quoted(options.export)}`,
    };
  return {
    why: 'Export it, with any options that you gave here',
    command: `sitemill ${subject.saved ? 'convert' : 'crawl'} ${page}`,
  };
}
