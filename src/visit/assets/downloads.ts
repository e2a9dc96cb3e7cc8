import { imageOf, type Image } from '../../convert/image.js';
import type { Download } from '../fetch/robots.js';

const MAX_CACHED_BYTES = 64 * 1024 * 1024;
/** What an entry is taken to cost apart from its image, so that refusals cannot pile up without end. */
const ENTRY_BYTES = 2048;

export const ACCEPT_IMAGE = 'image/png,image/jpeg,image/gif,image/svg+xml,*/*;q=0.5';

/** Fetches an image once for all the pages that show it. The least recently used are forgotten first. */
export class ImageDownloads {
  readonly #entries = new Map<string, { image: Promise<Image>; size: number }>();
  #size = 0;

  async get(url: string, download: Download): Promise<Image> {
    const entry = this.#entries.get(url) ?? { image: download(url).then(imageOfAnswer), size: 0 };
    this.#entries.delete(url);
    this.#entries.set(url, entry);
    const image = await entry.image.catch((error: unknown) => {
      this.#entries.delete(url);
      throw error;
    });
    if (entry.size === 0 && this.#entries.get(url) === entry) {
      entry.size = ENTRY_BYTES + ('bytes' in image ? image.bytes.length : 0);
      this.#size += entry.size;
      this.#trim();
    }
    return image;
  }

  #trim(): void {
    for (const [url, { size }] of this.#entries) {
      if (this.#size <= MAX_CACHED_BYTES) return;
      this.#entries.delete(url);
      this.#size -= size;
    }
  }
}

async function imageOfAnswer(answer: Awaited<ReturnType<Download>>): Promise<Image> {
  if (answer.kind !== 'response') return { cause: answer.detail, transient: answer.kind === 'failed' };
  const { status, bytes } = answer;
  return status < 300 ? imageOf(bytes) : { cause: `HTTP ${status}`, transient: status >= 500 || status === 429 };
}
