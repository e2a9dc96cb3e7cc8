import { chooseSamples, isSampledByLot, type Lookalikes } from '../../crawl/sample-choice.js';
import { partsOf, templateOf } from '../../crawl/sample-template.js';
import { until } from '../../deadline.js';
import { Forgetful } from '../../visit/styles/recent.js';
import type { Gate, Outcome, SentTraits } from '../../visit/types.js';

/** Past this many, the pages that share a set of scripts are learned anew. */
const MAX_SAMPLES = 200;

type Kind = Pick<Lookalikes, 'section' | 'urlShape' | 'scripts' | 'shapes'>;

interface Sample {
  readonly kind: Kind;
  /** Set while it is in the browser. */
  ending?: Promise<unknown>;
}

/** What the browser has shown of one origin's pages that carry the same scripts. */
interface Evidence {
  needsBrowser: boolean;
  /** By their URLs. */
  readonly samples: Map<string, Sample>;
}

/**
 * Spares the browser the pages whose lookalikes gained nothing in it. The samples are chosen as a crawl's are, but a
 * reply cannot be made again, so a single doubt sends all of an origin's pages with those scripts to the browser.
 */
export class ReadSamples {
  readonly #evidence = new Forgetful<Evidence>();

  /** Makes one visit with the advice of the samples, and learns from it. */
  async advise<Read extends Outcome>(
    signal: AbortSignal,
    visit: (renderAdviceFor: Gate['renderAdviceFor']) => Promise<Read>,
  ): Promise<Read> {
    let taken: { url: string; evidence: Evidence; sample: Sample } | undefined;
    let end = (): void => {};
    const conclude = (finding: Finding): void => {
      if (!taken) return;
      if (finding === 'needs-browser') taken.evidence.needsBrowser = true;
      if (finding === 'unknown') taken.evidence.samples.delete(taken.url);
      taken = taken.sample.ending = undefined;
      end();
    };
    try {
      const outcome = await visit(async (url, traits) => {
        // The last sample has sent its reader on to this page.
        conclude('needs-browser');
        const evidence = this.#evidenceFor(url, traits);
        const kind = { ...partsOf(templateOf(url, traits.scripts)), shapes: traits.shapes };
        const isDue = (samples: readonly Sample[]): boolean =>
          evidence.needsBrowser || isSampledByLot(url, traits.size) || needsSample(kind, samples);
        const all = (): Sample[] => [...evidence.samples.values()];
        const ended = (): Sample[] => all().filter(({ ending }) => !ending);
        if (isDue(ended()) && !isDue(all()))
          await until(signal, Promise.all(all().flatMap(({ ending }) => ending ?? [])));
        if (!isDue(ended())) return undefined;
        taken = { url, evidence, sample: { kind, ending: new Promise<void>((resolve) => (end = resolve)) } };
        evidence.samples.set(url, taken.sample);
        return 'sample';
      });
      conclude(findingOf(outcome, taken?.url));
      return outcome;
    } finally {
      conclude('unknown');
    }
  }

  #evidenceFor(url: string, { scripts }: SentTraits): Evidence {
    const [{ values }, key] = [this.#evidence, JSON.stringify([new URL(url).origin, scripts])];
    const known = values.get(key);
    if (known && known.samples.size < MAX_SAMPLES) return known;
    const evidence = { needsBrowser: known?.needsBrowser ?? false, samples: new Map() };
    values.set(key, evidence);
    return evidence;
  }
}

type Finding = 'needs-browser' | 'adds-nothing' | 'unknown';

function findingOf(outcome: Outcome, sampled: string | undefined): Finding {
  if (outcome.kind !== 'converted' || outcome.url !== sampled) return 'needs-browser';
  const { finding, readsData, scriptLinks = [] } = outcome.rendering;
  if (finding === 'failed' || finding === 'no-browser') return 'unknown';
  // Data that brought nothing for this page may bring something for the next.
  return finding === 'adds-nothing' && !readsData && scriptLinks.length === 0 ? 'adds-nothing' : 'needs-browser';
}

function needsSample(kind: Kind, samples: readonly Sample[]): boolean {
  const groupOf = (of: Kind, shown: number): Lookalikes => ({ ...of, pages: 1, shown, failed: 0, readsData: false });
  const page = groupOf(kind, 0);
  // There is no limit to the number of new shapes, since none of them can be put off until later.
  const hasNewShape = kind.shapes.some((shape) => !samples.some((sample) => sample.kind.shapes.includes(shape)));
  return hasNewShape || chooseSamples([page, ...samples.map((sample) => groupOf(sample.kind, 1))], 0).has(page);
}
