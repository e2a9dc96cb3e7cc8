import { parseArgs } from 'node:util';
import { heldOutModels } from '../train/held-out.js';
import { printAblations, RULE_NAMES } from './ablation.js';
import { SETS } from './corpus.js';
import { checkFloor } from './floor.js';
import { shippedModel, type ModelFor } from './product.js';
import { printReport, type Part } from './report.js';

const PARTS: readonly Part[] = [...SETS, 'sites', 'template', 'commonmark'];

const { values } = parseArgs({
  options: {
    floor: { type: 'boolean' },
    shipped: { type: 'boolean' },
    'no-peers': { type: 'boolean' },
    set: { type: 'string', multiple: true },
    without: { type: 'string', multiple: true },
  },
});

function among<Name extends string>(known: readonly Name[], names: readonly string[], noun: string): Name[] {
  const unknown = names.find((name) => !known.includes(name as Name));
  if (unknown === undefined) return names as Name[];
  console.error(`No ${noun} is named "${unknown}". Give one of: ${known.join(', ')}`);
  process.exit(2);
}

const models = (): ModelFor => (values.shipped ? shippedModel : heldOutModels());

if (values.floor) process.exitCode = (await checkFloor()) ? 0 : 1;
else if (values.without) {
  const names = values.without.flatMap((name) => (name === 'each' ? RULE_NAMES : name));
  await printAblations(among(RULE_NAMES, names, 'rule'), models());
} else await printReport(among(PARTS, values.set ?? PARTS, 'set'), models(), !values['no-peers'] && !values.shipped);
