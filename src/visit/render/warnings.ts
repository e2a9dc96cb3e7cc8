import type { Warning } from '../../model.js';
import type { BlockedWrite } from './request-filter.js';
import type { Settler } from './settle.js';
import type { LoadedPage } from './tab.js';

export function unsent({ method, url }: BlockedWrite): string {
  return `a request that might change data, and was not sent: ${method} ${new URL(url).pathname}`;
}

export function lossOf(message: string): Warning {
  return { message, partial: true };
}

export function doubtOf(message: string): Warning {
  return { message, partial: false, withheld: true };
}

/**
 * Returns a function that names the site's own requests that have come to nothing since this call. Each may as well be
 * a poll's or a heartbeat's, so none is a known loss.
 */
export function watchTimerRequests({ filter, traffic }: LoadedPage, { unanswered }: Settler): () => string[] {
  const before = { writes: filter.blockedWrites.length, unanswered: unanswered.size, outage: traffic.outage };
  return () => {
    const write = filter.blockedWrites.slice(before.writes).find(({ url }) => traffic.isOwn(url));
    const slow = [...unanswered].slice(before.unanswered).find((url) => traffic.isOwn(url));
    const { outage } = traffic;
    return [
      ...(write ? [`A timer makes ${unsent(write)}`] : []),
      ...(slow ? [`A timer's request was still unanswered: ${slow}`] : []),
      ...(outage && outage !== before.outage ? [`A timer's request failed: ${outage}`] : []),
    ];
  };
}
