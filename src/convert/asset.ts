import { createHash } from 'node:crypto';
import type { Asset } from '../model.js';

const IMAGE_EXTENSION = /^(a?png|jpg|gif|webp|avif|svg|bmp|ico|tiff?|emf|wmf|heic|jxl)$/;

/** Names an image by its content, so that each is saved once however many pages show it. */
export function assetOf(bytes: Uint8Array, extension: string | undefined): Asset {
  const stated = extension?.toLowerCase().replace('jpeg', 'jpg') ?? '';
  const hash = createHash('sha256').update(bytes).digest('hex');
  return { name: `${hash}.${IMAGE_EXTENSION.test(stated) ? stated : 'bin'}`, bytes };
}
