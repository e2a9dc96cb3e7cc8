import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/** A forward proxy on loopback that notes what passes through it. */
export async function serveProxy() {
  const seen: { target: string; authorization?: string }[] = [];
  const server = createServer((request, response) => {
    const { 'proxy-authorization': authorization, ...headers } = request.headers;
    seen.push({ target: request.url!, authorization });
    const onward = send(request.url!, { method: request.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    pipeline(request, onward, (error) => error && response.destroy());
  });
  server.on('connect', (request, client) => {
    seen.push({ target: request.url!, authorization: request.headers['proxy-authorization'] });
    const { hostname, port } = new URL(`http://${request.url}`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(Number(port), hostname), client, () => client.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}
