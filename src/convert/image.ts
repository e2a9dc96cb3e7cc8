import { hash } from 'node:crypto';
import type { Asset, Warning } from '../model.js';
import { signatureOf } from './media-type.js';

const IMAGE_EXTENSION = /^(a?png|jpg|gif|webp|avif|svg|bmp|ico|tiff?|emf|wmf|heic|jxl)$/;
const SVG_OPENING = /^\s*(?:<(?:\?xml|!--|!doctype svg).*?>\s*)?<svg[\s>]/is;
const OPENING_BYTES = 4096;
const MAX_SHOWN_URL = 120;

/** Why an image was not saved. A `transient` cause may be gone next time. */
export interface Unsaved {
  readonly cause: string;
  readonly transient?: boolean;
}

export type Image = Asset | Unsaved;

/** Names an image by its content, so that each is saved once however many pages show it. */
export function assetOf(bytes: Uint8Array, extension: string | undefined): Asset {
  const stated = extension?.toLowerCase().replace('jpeg', 'jpg') ?? '';
  return { name: `${hash('sha256', bytes)}.${IMAGE_EXTENSION.test(stated) ? stated : 'bin'}`, bytes };
}

/** The content decides, so that an error page or a private file is never saved as an image. */
export async function imageOf(bytes: Uint8Array): Promise<Image> {
  if (SVG_OPENING.test(new TextDecoder().decode(bytes.subarray(0, OPENING_BYTES)))) return assetOf(bytes, 'svg');
  const found = await signatureOf(bytes);
  return found?.mime.startsWith('image/') ? assetOf(bytes, found.ext) : { cause: 'it is not an image' };
}

export async function imageOfDataUrl(url: string): Promise<Image> {
  const response = await fetch(url).catch(() => undefined);
  return response ? imageOf(new Uint8Array(await response.arrayBuffer())) : { cause: 'its data is malformed' };
}

export function unsavedWarning(url: string, { cause, transient = false }: Unsaved): Warning {
  return { message: `The image ${url.slice(0, MAX_SHOWN_URL)} was not saved: ${cause}`, partial: transient };
}
