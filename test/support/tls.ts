import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './folders.js';

/** A root, an intermediate and a certificate for 127.0.0.1. A command that is given `env` trusts the root. */
export function certificates() {
  const folder = scratchFolder();
  const make = (name: string, ...extra: string[]) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const args = ['req', '-x509', ...key, '-out', `${name}.pem`, '-subj', `/CN=${name}`, ...extra];
    execFileSync('openssl', args, { cwd: folder, stdio: 'ignore' });
    return readFileSync(join(folder, `${name}.pem`), 'utf8');
  };
  make('root');
  const middle = make('middle', '-CA', 'root.pem', '-CAkey', 'root.key');
  const leaf = make('leaf', '-CA', 'middle.pem', '-CAkey', 'middle.key', '-addext', 'subjectAltName=IP:127.0.0.1');
  const key = readFileSync(join(folder, 'leaf.key'));
  return {
    whole: { key, cert: leaf + middle },
    leafOnly: { key, cert: leaf },
    env: { NODE_EXTRA_CA_CERTS: join(folder, 'root.pem') },
  };
}

/** Runs any server on loopback until the test ends. */
export async function listen(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address() as AddressInfo;
  return { port, host: `127.0.0.1:${port}`, sockets };
}
