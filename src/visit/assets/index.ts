import { fillSlots } from '../../convert/image-slots.js';
import { unsavedWarning, type Image } from '../../convert/image.js';
import type { AuditedConversion } from '../../convert/job.js';
import { withWarning } from '../../convert/quality/with-warning.js';
import { loadTokenCounter } from '../../convert/text/tokens.js';
import type { Warning } from '../../model.js';
import type { VisitContext } from '../context.js';

const IMAGES_AT_ONCE = 6;

export interface AssetTools extends Pick<VisitContext, 'assetFolder' | 'storedImage'> {
  readonly load: (url: string) => Promise<Image>;
}

/** Gets a page's images, and points its Markdown at their files. One that fails keeps its URL, and a warning names it. */
export async function withImages(
  conversion: AuditedConversion,
  { assetFolder, storedImage, load }: AssetTools,
): Promise<AuditedConversion> {
  const urls = [...new Set(conversion.imageSlots.map(({ url }) => url))];
  if (urls.length === 0) return conversion;
  const { default: PQueue } = await import('p-queue');
  const getters = urls.map((url) => async () => storedImage?.(url) ?? (await load(url)));
  const images = await new PQueue({ concurrency: IMAGES_AT_ONCE }).addAll(getters);

  const assets = [...conversion.assets];
  const names = new Map<string, string>();
  const warnings: Warning[] = [];
  for (const [at, image] of images.entries()) {
    if (typeof image === 'string') names.set(urls[at]!, image);
    else if ('cause' in image) warnings.push(unsavedWarning(urls[at]!, image));
    else {
      assets.push(image);
      names.set(urls[at]!, image.name);
    }
  }
  const pathOf = (url: string): string | undefined => (names.has(url) ? assetFolder + names.get(url)! : undefined);
  const markdown = fillSlots(conversion.markdown, conversion.imageSlots, pathOf);
  let { quality } = conversion;
  if (quality.tokens)
    quality = { ...quality, tokens: { ...quality.tokens, markdown: (await loadTokenCounter())(markdown) } };
  const imageAssets = Object.fromEntries(names);
  return withWarning({ ...conversion, markdown, quality, assets, imageAssets, imageSlots: [] }, ...warnings);
}
