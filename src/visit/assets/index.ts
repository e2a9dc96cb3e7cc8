import type { ConversionJob, ConversionResult } from '../../convert/job.js';
import type { Asset, Conversion, Warning } from '../../model.js';
import { imageOfDataUrl, type Image } from './image.js';

const IMAGES_AT_ONCE = 6;
const MAX_SHOWN_SOURCE = 120;

export interface AssetTools {
  /** Gets any image but a `data:` one. */
  load(source: string): Promise<Image>;
  convert(job: ConversionJob): Promise<ConversionResult>;
}

/**
 * Gets the images of a converted page, and converts it again to point at their files.
 * Only an image whose bytes are in `assets` is pointed at; any other keeps its source, and a warning names it.
 */
export async function withAssets(
  job: ConversionJob,
  conversion: Conversion,
  tools: AssetTools,
): Promise<Extract<ConversionResult, { kind: 'converted' | 'failed' }>> {
  const sources = conversion.images;
  if (sources.length === 0 || job.assetFolder === undefined) return { kind: 'converted', conversion };
  const { default: PQueue } = await import('p-queue');
  const load = (source: string) => () => (/^data:/i.test(source) ? imageOfDataUrl(source) : tools.load(source));
  const images = await new PQueue({ concurrency: IMAGES_AT_ONCE }).addAll(sources.map(load));

  const assets: Asset[] = [];
  const imageTargets = new Map<string, string>();
  const warnings: Warning[] = [...(job.warnings ?? [])];
  for (const [at, image] of images.entries()) {
    const source = sources[at]!;
    if ('bytes' in image) {
      assets.push(image);
      imageTargets.set(source, job.assetFolder + image.name);
    } else {
      const message = `The image ${source.slice(0, MAX_SHOWN_SOURCE)} was not saved: ${image.cause}`;
      warnings.push({ message, partial: image.transient ?? false });
    }
  }
  const again = await tools.convert({ ...job, imageTargets, warnings });
  if (again.kind !== 'converted') return { reason: 'conversion-failed', ...again, kind: 'failed' };
  return { ...again, conversion: { ...again.conversion, assets: [...again.conversion.assets, ...assets] } };
}
