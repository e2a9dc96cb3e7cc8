import { lookup as systemLookup, type LookupAddress } from 'node:dns';
import { addAbortListener } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';

/** RFC 8305's pause before the next address is tried as well. */
const HEAD_START_MS = 250;
const SOCKET = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000, highWaterMark: 64 * 1024 };

/**
 * Connects to whichever address of `host` answers first. Node's own race drops each attempt when it begins the next, and
 * so never reaches a distant host whose other address is dead.
 *
 * @param signal closes the socket, at any time.
 */
export async function connectTo(
  host: string,
  port: number,
  signal: AbortSignal,
  lookup: LookupFunction = systemLookup,
): Promise<Socket> {
  const untried = isIP(host) ? [host] : await addressesOf(host, lookup);
  return new Promise((resolve, reject) => {
    const attempts = new Set<Socket>();
    let firstError: Error | undefined;
    let headStart: NodeJS.Timeout | undefined;
    const tryNext = (): void => {
      clearTimeout(headStart);
      const address = untried.shift();
      if (address === undefined) return attempts.size === 0 ? reject(firstError!) : undefined;
      const socket = connect({ ...SOCKET, host: address, port });
      // Node's own `signal` option never lets go of a closed socket.
      const listener = addAbortListener(signal, () => socket.destroy(signal.reason as Error));
      socket.once('close', () => listener[Symbol.dispose]());
      attempts.add(socket);
      if (untried.length > 0) headStart = setTimeout(tryNext, HEAD_START_MS);
      socket.on('error', (error) => {
        firstError ??= error;
        if (attempts.delete(socket)) tryNext();
      });
      socket.once('connect', () => {
        clearTimeout(headStart);
        for (const other of attempts) if (other !== socket) other.destroy();
        attempts.clear();
        resolve(socket);
      });
    };
    tryNext();
  });
}

/** IPv6 and IPv4 take turns, since a broken route takes out a whole family. */
async function addressesOf(host: string, lookup: LookupFunction): Promise<string[]> {
  const answers = await new Promise<LookupAddress[]>((resolve, reject) =>
    lookup(host, { all: true }, (error, found) => (error ? reject(error) : resolve(found as LookupAddress[]))),
  );
  const turnOf = (answer: LookupAddress): number =>
    answers.filter(({ family }) => family === answer.family).indexOf(answer);
  return [...answers].sort((first, second) => turnOf(first) - turnOf(second)).map(({ address }) => address);
}
