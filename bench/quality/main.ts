import { parseArgs } from 'node:util';

const { values } = parseArgs({
  options: { floor: { type: 'boolean' }, 'no-peers': { type: 'boolean' }, without: { type: 'string', multiple: true } },
});
if (values.floor) {
  const { checkFloor } = await import('./floor.js');
  if (!checkFloor()) process.exitCode = 1;
} else if (values.without) {
  const { printAblations, RULE_NAMES } = await import('./ablation.js');
  const names = values.without.flatMap((name) => (name === 'each' ? RULE_NAMES : name));
  const unknown = names.find((name) => !RULE_NAMES.includes(name));
  if (unknown === undefined) printAblations(names);
  else {
    console.error(`No rule is named "${unknown}". Give "each", or one of: ${RULE_NAMES.join(', ')}`);
    process.exitCode = 2;
  }
} else {
  const { printReport } = await import('./report.js');
  await printReport(values['no-peers'] ? [] : undefined);
}
