import type { Warning } from '../model.js';
import type { BlockedWrite } from './gate.js';
import type { Settler } from './settle.js';
import type { Visit } from './tab.js';

export function unsent({ method, url }: BlockedWrite): string {
  return `a request that might change data, and was not sent: ${method} ${new URL(url).pathname}`;
}

export function doubtOf(message: string): Warning {
  return { message, partial: false, withheld: true };
}

/**
 * Returns a function that names the site's own requests that have come to nothing since this call. Each may as well be
 * a poll's or a heartbeat's, so none is a known loss.
 */
export function watchTimerRequests({ gate, traffic }: Visit, { unanswered }: Settler): () => string[] {
  const before = { writes: gate.blockedWrites.length, unanswered: unanswered.size, outage: traffic.outage };
  return () => {
    const write = gate.blockedWrites.slice(before.writes).find(({ url }) => traffic.isOwn(url));
    const slow = [...unanswered].slice(before.unanswered).find((url) => traffic.isOwn(url));
    const { outage } = traffic;
    return [
      ...(write ? [`A timer makes ${unsent(write)}`] : []),
      ...(slow ? [`A timer's request was still unanswered: ${slow}`] : []),
      ...(outage && outage !== before.outage ? [`A timer's request failed: ${outage}`] : []),
    ];
  };
}
