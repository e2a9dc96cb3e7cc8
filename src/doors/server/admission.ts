import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import { unbracketed } from '../../visit/fetch/address-guard.js';
import type { Refusal } from './replies.js';

export function isLoopback(host: string): boolean {
  const name = unbracketed(host).toLowerCase();
  return name === 'localhost' || (ipaddr.isValid(name) && ipaddr.process(name).range() === 'loopback');
}

/** Why this caller gets no page. */
export function refusalOf(
  { method, headers }: IncomingMessage,
  host: string,
  token: string | undefined,
): Refusal | undefined {
  // A web page can point its own name at 127.0.0.1, but the browser then sends that name.
  if (isLoopback(host) && !isLoopback(URL.parse(`http://${headers.host ?? ''}`)?.hostname ?? ''))
    return { status: 403, reason: 'wrong-host', detail: 'The Host header must name localhost or a loopback address' };
  if (headers.origin !== undefined || /-site$/.test(headers['sec-fetch-site'] ?? ''))
    return { status: 403, reason: 'cross-site', detail: 'Requests that a web page makes are refused' };
  if (token !== undefined && !isSameSecret(/^Bearer +(.*)/i.exec(headers.authorization ?? '')?.[1] ?? '', token)) {
    const detail = 'Send the token as "Authorization: Bearer TOKEN"';
    return { status: 401, reason: 'unauthorized', detail, headers: { 'www-authenticate': 'Bearer' } };
  }
  if (method !== 'GET' && method !== 'HEAD')
    return { status: 405, reason: 'wrong-method', detail: 'Use GET /<url>', headers: { allow: 'GET, HEAD' } };
  return undefined;
}

function isSameSecret(given: string, token: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'));
}
