import type { Problem } from '../../model.js';
import { isOutage } from './follow.js';
import { parseRobots, type RobotsRules } from './robots-rules.js';

const CACHE_MS = 24 * 3600_000;
const OUTAGE_CACHE_MS = 30_000;
const MAX_ORIGINS = 1000;
const ALLOW_ALL = parseRobots('');

export const ROBOTS_LIMITS = { cutAtBytes: 512 * 1024, maxRedirects: 5 };

export type Download = (url: string) => Promise<{ kind: 'response'; status: number; bytes: Buffer } | Problem>;
type Answer = RobotsRules | Problem;

/** Each origin's robots.txt, fetched once a day. */
export class Robots {
  private readonly cache = new Map<string, { answer: Promise<Answer>; expiresAt: number }>();

  constructor(private readonly download: Download) {}

  /** The rules for the origin of `url`, or why nothing there may be fetched. */
  rulesFor(url: string): Promise<Answer> {
    const { origin } = new URL(url);
    const cached = this.cache.get(origin);
    if (cached && cached.expiresAt > Date.now()) return cached.answer;
    if (this.cache.size >= MAX_ORIGINS) this.cache.delete(this.cache.keys().next().value!);
    const entry = { answer: this.fetch(origin), expiresAt: Date.now() + CACHE_MS };
    this.cache.set(origin, entry);
    entry.answer.then(
      (answer) => 'kind' in answer && (entry.expiresAt = Date.now() + OUTAGE_CACHE_MS),
      () => this.cache.delete(origin),
    );
    return entry.answer;
  }

  private async fetch(origin: string): Promise<Answer> {
    const answer = await this.download(`${origin}/robots.txt`);
    if (answer.kind === 'response') {
      if (isOutage(answer.status)) return unreachable(`${origin}/robots.txt answered ${answer.status}`);
      return answer.status < 300 ? parseRobots(new TextDecoder().decode(answer.bytes)) : ALLOW_ALL;
    }
    if (answer.reason === 'too-many-redirects' || answer.reason === 'out-of-scope') return ALLOW_ALL;
    if (answer.reason === 'timeout') return unreachable(`${origin}/robots.txt did not answer in time`);
    // The host itself is out of reach, and that cause is the one to name.
    const isAboutFile = answer.reason === 'network' || answer.reason === 'http-error';
    return isAboutFile ? { ...answer, detail: `${answer.detail} (fetching robots.txt)` } : answer;
  }
}

function unreachable(cause: string): Problem {
  return { kind: 'failed', reason: 'robots-unreachable', detail: `${cause}, which forbids the whole site for now` };
}
