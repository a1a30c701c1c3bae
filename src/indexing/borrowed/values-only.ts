import type { FileFacts, ImportTarget } from '../../model/facts.ts';
import { MakeClosure, OP, Store } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { Fact, FunctionFacts } from '../../model/flow-facts.ts';
import { emptyNames } from '../../model/name-facts.ts';

/**
 * A file with no classes, and no functions but those that its top-level code calls to make a value. None is exported,
 * so a call of the file's code from the project stays a call of something unmodelled. `moved` gives each path anew.
 */
export function valuesOnly(file: FileFacts, moved: (path: string) => string): FileFacts {
  const { flow, symbols } = file;
  const called = new Set(flow.functions[0]?.calls.map(({ text }) => text));
  const nameOf = (fn: FunctionFacts | undefined): string => symbols[fn?.symbol ?? -1]?.name ?? '';
  const isFactory = (fn: FunctionFacts | undefined): boolean => fn?.level === 1 && called.has(nameOf(fn));
  const factories = new Set(flow.functions.filter(isFactory).map(nameOf));
  const isKept = (fact: Fact): boolean => {
    if (fact[OP] === Op.Closure) return isFactory(flow.functions[fact[MakeClosure.fn]]);
    return fact[OP] === Op.Define ? !factories.has(fact[Store.name]) : fact[OP] !== Op.Class;
  };
  const functions = flow.functions.map((fn) =>
    fn.level === 0 || isFactory(fn) ? { ...fn, facts: fn.facts.filter(isKept) } : { ...fn, facts: [], calls: [] },
  );
  const movedTarget = (target: ImportTarget): ImportTarget =>
    target.kind === 'file' ? { kind: 'file', file: moved(target.file) } : target;
  const path = moved(file.path);
  return {
    ...file,
    path,
    symbols: symbols.map((symbol) => ({ ...symbol, id: path + symbol.id.slice(file.path.length) })),
    imports: file.imports.map((fact) => ({ ...fact, target: movedTarget(fact.target) })),
    mentions: {},
    names: emptyNames(),
    flow: { ...flow, functions, hints: flow.hints.map(() => null) },
  };
}
