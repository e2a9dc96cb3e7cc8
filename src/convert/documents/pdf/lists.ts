/** Word draws its bullets from symbol fonts, which map them to the private use area. */
const BULLET = /^(?:[•◦▪▫■□●○‣⁃∙·➢➤►▶✓✔❖\uf020-\uf0ff]\s*|[-–*∗](?:\s+|$))/;
const NUMBER = /^(\d{1,3})[.)](?:\s+|$)/;
const LABEL = /^(?:\[\w{1,8}\]|\((?:\d{1,2}|[a-z]|[ivx]+)\)|[a-z][.)])(?:\s+|$)/;

export interface Marker {
  readonly isBullet: boolean;
  /** Absent for a label such as `(a)` or `[12]`, which Markdown's lists cannot show. */
  readonly number?: number;
  readonly rest: string;
}

/** The bullet, number or label with which a line starts. */
export function markerOf(text: string): Marker | undefined {
  const bullet = BULLET.exec(text);
  const number = NUMBER.exec(text);
  const marker = bullet ?? number ?? LABEL.exec(text);
  if (!marker) return undefined;
  return { isBullet: !!bullet, number: number ? Number(number[1]) : undefined, rest: text.slice(marker[0].length) };
}
