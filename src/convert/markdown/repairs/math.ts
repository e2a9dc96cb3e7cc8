import type { Element } from 'domhandler';
import { formulaOf } from '../../html/math.js';
import { rewrite } from './edit.js';

/** Leaves one copy of a formula: its TeX. */
export function repairFormula(element: Element): boolean {
  const formula = formulaOf(element);
  if (formula) rewrite(element, formula.display ? '#display-math' : '#math', [], { tex: formula.tex });
  return formula !== undefined;
}
