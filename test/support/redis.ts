import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './folders.js';

/** CI must have Redis, so there its absence fails the tests instead of skipping them. */
export const lacksRedis = !process.env.CI && spawnSync('redis-server', ['--version']).status !== 0;

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A real Redis on loopback that keeps nothing across a restart. */
export async function startRedis() {
  const port = await freePort();
  const folder = scratchFolder();
  let server: ChildProcess;
  const start = () =>
    new Promise<void>((resolve, reject) => {
      server = spawn('redis-server', ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', '--dir', folder]);
      server.on('error', reject).stdout!.on('data', (text) => /Ready to accept/.test(text) && resolve());
    });
  await start();
  onTestFinished(() => void server.kill('SIGKILL'));
  return {
    url: `redis://127.0.0.1:${port}`,
    folder,
    async restart() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      await start();
    },
  };
}
