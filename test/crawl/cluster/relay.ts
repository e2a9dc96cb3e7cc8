import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A way to Redis that can break for one client alone. */
export async function startRelay(redisUrl: string) {
  let fatalText: string | undefined;
  const server = createServer((client) => {
    const redis = connect(Number(new URL(redisUrl).port), '127.0.0.1');
    for (const socket of [client, redis])
      socket.on('error', () => {}).on('close', () => [client, redis].forEach((end) => end.destroy()));
    client.pipe(redis).on('data', (bytes: Buffer) => {
      if (!fatalText || !bytes.includes(fatalText)) return void client.write(bytes);
      fatalText = undefined;
      client.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return {
    url: `redis://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Drops the next message from Redis that holds `text`, and its connection with it. */
    cutAtMention: (text: string) => void (fatalText = text),
  };
}
