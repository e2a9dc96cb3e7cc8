import { parseArgs } from 'node:util';

const { values } = parseArgs({ options: { floor: { type: 'boolean' }, 'no-peers': { type: 'boolean' } } });
if (values.floor) {
  const { checkFloor } = await import('./floor.js');
  if (!checkFloor()) process.exitCode = 1;
} else {
  const { printReport } = await import('./report.js');
  await printReport(values['no-peers'] ? [] : undefined);
}
