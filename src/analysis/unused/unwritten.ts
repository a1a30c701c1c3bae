// Uses that name no symbol: by JSX as the settings compile it, and by test doubles.
import { posix } from 'node:path';
import { withoutExtension } from '../../model/extensions.ts';
import { ObjectLiteral, OP } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import { moduleId, type SymbolRecord } from '../../model/symbols.ts';
import { configuredJsxFactories, isJsxRuntime } from '../../workspace/jsx-settings.ts';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import type { Code } from './code.ts';
import type { Doubt } from './doubts.ts';

export function doubtsFromUnwrittenUses(
  code: Code,
  scan: WorkspaceScan,
  candidates: Map<string, SymbolRecord[]>,
  withTests: boolean,
): Doubt[] {
  return [...doubtsFromJsx(code, scan, candidates), ...(withTests ? doubtsFromDoubles(code, candidates) : [])];
}

/** A test that has a module's path and one of its names, as strings or keys, may replace or read that. */
function* doubtsFromDoubles(code: Code, candidates: Map<string, SymbolRecord[]>): Generator<Doubt> {
  const lastName = (path: string): string => posix.basename(withoutExtension(path).replace(/\/index$/, ''));
  for (const { path, flow } of code.files.filter(({ isTest }) => isTest)) {
    const keys = flow.functions.flatMap(({ facts }) =>
      facts.flatMap((it) => (it[OP] === Op.Object ? it[ObjectLiteral.names] : [])),
    );
    const written = [...new Set([...flow.strings, ...keys])];
    const modules = new Set(written.filter((it) => /^(?:\.\.?|[@~#][\w-]*)\//.test(it)).map(lastName));
    for (const { id, file } of modules.size > 0 ? written.flatMap((it) => candidates.get(it) ?? []) : []) {
      if (modules.has(lastName(file))) yield { symbol: id, reason: `a test double in ${path} may name it`, weak: true };
    }
  }
}

/** What a pragma names is a plain reference, and needs no doubt. */
function* doubtsFromJsx(code: Code, scan: WorkspaceScan, candidates: Map<string, SymbolRecord[]>): Generator<Doubt> {
  for (const { names, file, line } of configuredJsxFactories(scan)) {
    const reason = `${file}:${line} makes JSX compile to ${names.join('.')}`;
    for (const { id } of names.flatMap((name) => candidates.get(name) ?? [])) yield { symbol: id, reason };
  }
  for (const { path, names } of code.files) {
    if (!isJsxRuntime(path, (name) => names.exports.named.some(([it]) => it === name))) continue;
    yield { symbol: moduleId(path), reason: 'compiled JSX may import it as its runtime' };
  }
}
