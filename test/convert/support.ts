import { encode } from 'fast-png';
import { expect } from 'vitest';
import { convertResource, type ConversionJob } from '../../src/convert/index.js';
import type { Conversion, Resource } from '../../src/model.js';

type Setting = Omit<Resource, 'bytes'> & Partial<Omit<ConversionJob, 'resource'>> & { timeoutMs?: number };

export const PNG = Buffer.from(
  encode({ width: 40, height: 40, channels: 3, data: Uint8Array.from({ length: 4800 }, (_, at) => (at * at) % 251) }),
);

export function attempt(content: string | Uint8Array, { url, name, contentType, timeoutMs, ...job }: Setting = {}) {
  const resource = { bytes: Buffer.from(content), url, name, contentType };
  return convertResource({ resource, rules: {}, ...job }, timeoutMs);
}

export async function converted(content: string | Uint8Array, setting?: Setting) {
  const result = await attempt(content, setting);
  expect(result).toMatchObject({ kind: 'converted' });
  return (result as { conversion: Conversion }).conversion;
}

export async function markdownOf(content: string | Uint8Array, setting?: Setting) {
  return (await converted(content, setting)).markdown;
}
