import type { Node, SourceFile } from 'typescript/ast';
import { Op } from '../../model/flow-facts.ts';
import type { FlowFacts } from '../../model/flow-facts.ts';
import type { AutoImport } from '../../model/name-facts.ts';
import { translationOf } from '../components/translation.ts';
import type { SymbolTable } from '../symbols/table.ts';
import { lowerExpression } from './expressions.ts';
import { noteDirectives } from './functions.ts';
import { hoistVars } from './hoisting.ts';
import { Lowering } from './lowering.ts';
import { declareAutoImports } from './modules.ts';
import { lowerStatements } from './statements.ts';
import { declareIntrinsics } from './templates.ts';
import type { Trace } from './trace.ts';

export interface LoweredFile {
  facts: Omit<FlowFacts, 'hints'>;
  /** The member names that the checker is asked about. */
  questions: Node[];
}

/** Reduces a file to the facts that value flow is solved over. */
export function lowerFile(
  source: SourceFile,
  table: SymbolTable,
  automatic?: AutoImport[],
  trace?: Trace,
): LoweredFile {
  const walkers = { expression: lowerExpression, statements: lowerStatements };
  const cx = new Lowering(source, table, walkers);
  cx.trace = trace;
  // `true` means that a setting made it a module, which says nothing about how it exports.
  if (typeof source.externalModuleIndicator === 'object') cx.format = 'esm';
  if (translationOf(source)) declareIntrinsics(cx);
  if (automatic) declareAutoImports(cx, automatic);
  noteDirectives(cx.module, source.statements);
  hoistVars(cx, source);
  lowerStatements(cx, source.statements, cx.exports);
  if (cx.format === 'script') shareTopLevelNames(cx);
  const { format, strings, functions } = cx;
  return { facts: { format, strings, functions }, questions: cx.questions };
}

function shareTopLevelNames(cx: Lowering): void {
  for (const [name, binding] of cx.at.scope.own()) cx.emit([Op.Define, cx.exports, name, cx.read(binding)]);
}
