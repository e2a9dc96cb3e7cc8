import type { Element } from 'domhandler';
import { findNear, withClass } from '../../html/markup.js';
import { textOf } from '../../html/walk.js';
import { create, erase, setChildren } from './edit.js';

const hasSummaryClass = withClass('opblock-summary');
const hasMethodClass = withClass('opblock-summary-method');
const hasPathClass = withClass('opblock-summary-path(?:__deprecated)?');
const SUMMARY_MAX_NODES = 30;

/** Swagger UI opens each operation with a button. Its method and path make the heading that a reader looks for. */
export function repairOperation(summary: Element): void {
  if (!hasSummaryClass(summary)) return;
  const method = findNear(summary, SUMMARY_MAX_NODES, hasMethodClass);
  const path = findNear(summary, SUMMARY_MAX_NODES, hasPathClass);
  if (!method || !path) return;
  const heading = create('h4', [create('code', [`${textOf(method).trim()} ${textOf(path).trim()}`])]);
  erase(method);
  erase(path);
  setChildren(summary, [heading, ...summary.children]);
}
