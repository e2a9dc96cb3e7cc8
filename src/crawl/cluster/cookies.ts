import type { CookieJar, SetCookie } from '../../visit/fetch/cookie-jar.js';

/** The cookies that were set after some version of the ledger, and its version now. */
export interface CookieNews {
  readonly version: number;
  readonly cookies: readonly SetCookie[];
}

/** The coordinator's record of the latest value of each cookie that the site has set, on whichever machine. */
export class CookieLedger {
  private readonly entries = new Map<string, { cookie: SetCookie; version: number }>();
  private version = 0;

  constructor(private readonly jar: CookieJar) {
    jar.onAccept = (cookie, identity) => this.entries.set(identity, { cookie, version: ++this.version });
  }

  record({ url, line }: SetCookie): void {
    this.jar.accept(url, [line]);
  }

  newsAfter(known: number): CookieNews {
    const newer = known < this.version ? [...this.entries.values()].filter(({ version }) => version > known) : [];
    return { version: this.version, cookies: newer.map(({ cookie }) => cookie) };
  }
}

/** Keeps a worker's jar in step with the ledger. */
export class CookieMirror {
  version = 0;

  constructor(
    private readonly jar: CookieJar,
    tellLedger: (cookie: SetCookie) => void,
  ) {
    jar.onAccept = tellLedger;
  }

  catchUp({ version, cookies }: CookieNews): void {
    this.version = version;
    for (const cookie of cookies) this.jar.adopt(cookie);
  }
}
