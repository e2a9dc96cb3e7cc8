import { errors } from 'undici';
import { messageOf } from '../../errors.js';
import type { Problem } from '../../model.js';
import { PrivateAddressError } from './address-guard.js';

const TLS_ERROR = /CERT|ERR_TLS|ERR_SSL|SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/;
const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_GET_ISSUER/;
/** zlib's codes, and Brotli's. */
const DECODER_ERROR = /^(Z_|ERR__?ERROR_|ZSTD_)/;
/** HTTP/2's SETTINGS and GOAWAY, by the fourth byte of a frame. */
const OPENING_FRAMES = [4, 7];

/** What a request's error means. Only `network` is worth a retry: the others would come again. */
export function problemOf(thrown: unknown): Problem {
  const error = rootOf(thrown);
  const message = messageOf(error).trim();
  const code = String(error.code ?? '');
  if (error instanceof PrivateAddressError) return { kind: 'skipped', reason: 'private-address', detail: message };
  if (TLS_ERROR.test(code)) return { kind: 'failed', reason: 'tls', detail: `TLS failed: ${tlsCause(code, message)}` };
  if (DECODER_ERROR.test(code)) return badReply(`its body does not fit its Content-Encoding (${message})`);
  if (error instanceof errors.HeadersOverflowError) return badReply('its headers are too large');
  // The parser also complains of a connection that merely broke.
  if (error.name === 'HTTPParserError' && !message.includes('EOF'))
    return badReply(/\((.+)\)$/.exec(message)?.[1] ?? message);
  return { kind: 'failed', reason: 'network', detail: message };
}

/** Whether the server refused HTTP/1.1 in the handshake, or answered it in HTTP/2. */
export function asksForHttp2(thrown: unknown): boolean {
  const { code, name, data } = thrown as NodeJS.ErrnoException & { data?: string };
  if (code === 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL') return true;
  return name === 'HTTPParserError' && data?.[0] === '\0' && OPENING_FRAMES.includes(data.charCodeAt(3));
}

function rootOf(thrown: unknown): NodeJS.ErrnoException {
  if (thrown instanceof AggregateError) return rootOf(thrown.errors[0]);
  // `fetch` wraps every failure of a body in a TypeError.
  return thrown instanceof TypeError && thrown.cause ? rootOf(thrown.cause) : (thrown as NodeJS.ErrnoException);
}

function tlsCause(code: string, message: string): string {
  if (code === 'UNABLE_TO_VERIFY_LEAF_SIGNATURE')
    return "the server does not send the intermediate certificate that signed its own, or a private authority signed it; NODE_EXTRA_CA_CERTS can name the signer's certificate";
  return UNKNOWN_AUTHORITY.test(code)
    ? `${message}; NODE_EXTRA_CA_CERTS can name a private authority's certificate`
    : message;
}

function badReply(cause: string): Problem {
  return { kind: 'failed', reason: 'http-error', detail: `the server's reply is not valid HTTP: ${cause}` };
}
