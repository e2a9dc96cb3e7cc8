import { readExamples } from './examples.js';
import { fitModel } from './fit-model.js';
import { SHIPPED_MODEL } from './held-out.js';
import { writeModel } from './store.js';

const examples = readExamples();
console.error(`Training on ${examples.length} pages`);
writeModel(SHIPPED_MODEL, fitModel(examples));
console.error(`Wrote ${SHIPPED_MODEL}`);
