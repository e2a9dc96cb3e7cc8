import { lookup, type LookupAddress } from 'node:dns';
import { lookup as resolve } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

/** IPv6 ranges that carry an IPv4 address, and the byte at which it starts. */
const EMBEDDED_IPV4: Record<string, number> = { ipv4Mapped: 12, rfc6052: 12, rfc6145: 12, '6to4': 2 };

/** True for loopback, private, link-local and every other address that is not on the public internet. */
export function isPrivateAddress(address: string): boolean {
  const parsed = ipaddr.parse(address);
  const bytes = parsed.toByteArray();
  const isIpv4Compatible = bytes.length === 16 && bytes.slice(0, 12).every((byte) => byte === 0);
  const start = isIpv4Compatible ? 12 : EMBEDDED_IPV4[parsed.range()];
  return (start === undefined ? parsed : ipaddr.fromByteArray(bytes.slice(start, start + 4))).range() !== 'unicast';
}

export class PrivateAddressError extends Error {
  constructor(host: string, address: string) {
    const what = host === address ? `${address} is` : `${host} resolves to ${address},`;
    super(`${what} a private address; --allow-private permits it`);
  }
}

/** Keeps requests from private addresses, except on the hosts that the user named. */
export class AddressGuard {
  constructor(
    private readonly exemptHosts: readonly string[] = [],
    private readonly isPrivate = isPrivateAddress,
  ) {}

  /** For sockets: the address that is checked is the one connected to, so a changing DNS answer gains nothing. */
  readonly lookup: LookupFunction = (host, options, done) => {
    lookup(host, { ...options, all: true }, (error, answers) => {
      const refusal = error ?? this.refusalOf(host, answers);
      if (refusal) done(refusal, []);
      else if (options.all) done(null, answers);
      else done(null, answers[0]!.address, answers[0]!.family);
    });
  };

  /** Covers what `lookup` never sees: an IP address in the URL, and a name that a proxy will resolve. */
  async check(hostname: string, route: 'direct' | 'proxied'): Promise<void> {
    const host = unbracketed(hostname);
    const refusal = (isIP(host) || route === 'proxied') && this.refusalOf(host, await addressesOf(host));
    if (refusal) throw refusal;
  }

  private refusalOf(host: string, answers: readonly Pick<LookupAddress, 'address'>[]): Error | undefined {
    if (this.exemptHosts.includes(host)) return undefined;
    const answer = answers.find(({ address }) => this.isPrivate(address));
    return answer && new PrivateAddressError(host, answer.address);
  }
}

/** The private hosts among those of `urls`, or `all` when the user works on a private network alone. */
export async function privateHostsAmong(urls: readonly string[]): Promise<string[] | 'all'> {
  const hosts = [...new Set(urls.map((url) => unbracketed(new URL(url).hostname)))];
  const privateHosts: string[] = [];
  for (const host of hosts) {
    const answers = await addressesOf(host);
    if (answers.length > 0 && answers.every(({ address }) => isPrivateAddress(address))) privateHosts.push(host);
  }
  return hosts.length > 0 && privateHosts.length === hosts.length ? 'all' : privateHosts;
}

export function unbracketed(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

// Behind a proxy, public names often do not resolve on this machine at all.
async function addressesOf(host: string): Promise<Pick<LookupAddress, 'address'>[]> {
  if (/(^|\.)localhost\.?$/.test(host)) return [{ address: '127.0.0.1' }];
  return resolve(host, { all: true }).catch(() => []);
}
