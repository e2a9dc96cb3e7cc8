import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Answers requests on a free loopback port while `work` runs. */
export async function withServer<T>(
  answer: RequestListener,
  work: (url: string) => Promise<T>,
  host = '127.0.0.1',
): Promise<T> {
  const server = createServer(answer);
  await once(server.listen(0, host), 'listening');
  try {
    return await work(`http://${host}:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close().closeAllConnections();
  }
}
