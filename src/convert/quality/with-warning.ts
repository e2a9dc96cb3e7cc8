import type { Warning } from '../../model.js';
import type { AuditedConversion } from '../job.js';
import { gradeOf } from './grade.js';

/** The conversion, graded again with what was learnt after it was made. */
export function withWarning(conversion: AuditedConversion, ...added: Warning[]): AuditedConversion {
  if (added.length === 0) return conversion;
  const warnings = [...conversion.warnings, ...added];
  return { ...conversion, warnings, quality: { ...conversion.quality, ...gradeOf(conversion.losses, warnings) } };
}
