import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { account, write } from './write.js';

const folder = new URL('fixtures/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');
const names = readdirSync(folder)
  .filter((name) => name.endsWith('.in.html'))
  .map((name) => name.replace('.in.html', ''));

describe.each(names)('%s', (name) => {
  it('is written as its golden file has it', () => {
    expect(`${write(read(`${name}.in.html`)).markdown}\n`).toBe(read(`${name}.out.md`));
  });

  it('has a golden file that, parsed back, shows what the page shows', () => {
    const quality = account(read(`${name}.in.html`), { damage: () => read(`${name}.out.md`) });
    expect(quality).toMatchObject({ grade: 'A', missing: [], noise: 0 });
  });
});
