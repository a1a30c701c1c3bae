import { planExtraction } from '../../compiler/editing/extract/index.ts';
import { type Lines, nearestRanges, select } from '../../compiler/editing/extract/range.ts';
import { isIdentifier, isReserved } from '../../compiler/editing/renaming.ts';
import type { OperationOf } from '../../model/edits.ts';
import { ChainMapError, VerificationError } from '../../model/errors.ts';
import { lineFinder } from '../../model/plain-text.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { sortProblems } from './problems.ts';

const KINDS = { function: 'function', method: 'method', nested: 'nested function' };

export function extract(draft: Draft, { file, startLine, endLine, name, force }: OperationOf<'extract'>): string {
  const { state } = draft;
  const path = draft.files.locate(file);
  const text = draft.files.textOf(path);
  const count = lineFinder(text)(text.trimEnd().length);
  if (startLine < 1 || startLine > endLine || endLine > count) {
    throw new ChainMapError(
      'invalid_argument',
      `${startLine}-${endLine} is no range of ${path}, whose last line is ${count}.`,
    );
  }
  const subject = `${path}:${startLine}-${endLine}`;
  const refusal = `${subject} cannot be extracted.`;
  if (!isIdentifier(name) || isReserved(name)) {
    throw new VerificationError(`${refusal} A function cannot be called ${JSON.stringify(name)}.`);
  }
  const lines: Lines = [startLine, endLine];
  const selection = select(state.file(path), lines);
  if (!selection) {
    const nearest = nearestRanges(state.file(path), lines).map((it) => it.join('-'));
    const advice = nearest.length > 0 ? ` Try ${nearest.join(' or ')}.` : '';
    throw new VerificationError(
      `${refusal} The lines must be whole statements of one block, or one expression.${advice}`,
    );
  }
  const plan = planExtraction(state, selection, name, draft.imports.dependentsOf([path]));
  if ('refusals' in plan) throw new VerificationError(refusal, sortProblems(plan.refusals));
  overrideOrRefuse(draft, refusal, plan.doubts, force === true);
  draft.warnings.push(...plan.warnings);
  draft.mayChangeTypes = true;
  draft.rearrange({ edits: plan.edits });
  return `Extract ${subject} into the ${KINDS[plan.kind]} ${name}`;
}
