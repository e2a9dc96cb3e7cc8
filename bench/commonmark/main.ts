import { measureRoundTrip } from './round-trip.js';

const { total, passed, failures } = measureRoundTrip();
for (const { number, expected, actual } of failures)
  console.log(`Example ${number}\n  expected ${JSON.stringify(expected)}\n  got      ${JSON.stringify(actual)}`);
console.log(`${passed} of ${total} examples come back the same (${((100 * passed) / total).toFixed(1)}%)`);
