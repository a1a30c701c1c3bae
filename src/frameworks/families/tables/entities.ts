// Which entities a matched call is about, once the flow is solved.
import type { Site, Value } from '../../../flow/api.ts';
import { NONE } from '../../../model/flow-facts.ts';
import type { Source, Text } from '../../../model/rules.ts';
import type { TableAction } from '../../../model/table-rules.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Reading } from '../../engine/sources.ts';
import { TEXT_WORD } from '../../engine/sources.ts';
import type { Related, Use } from './effects.ts';
import type { Models } from './models.ts';
import type { Entity, Orm } from './orm.ts';

/** A call that may be on more models than this is in code that they all share, where its table is not known. */
export const MAX_MODELS = 6;

export interface TableScan {
  file: FileScan;
  orm: Orm;
  models: Models;
}

/** The alternatives of a text that is one pair of braces. */
export function alternativesIn(text: Text | undefined): string[] | undefined {
  return /^\{([^{}]*)\}$/.exec(text ?? '')?.[1]?.split('|');
}

export function entitiesAt(scan: TableScan, at: Reading, text: Text | undefined): Entity[] {
  const named = (template: Text): Entity[] => scan.file.read.texts(at, template).map((name) => ({ name }));
  for (const source of alternativesIn(text) ?? []) {
    const found = TEXT_WORD.test(source)
      ? named(`{${source}}`)
      : valuesAt(scan, at, source).flatMap((value) => namesOf(scan, value).map((name) => ({ name, value, source })));
    if (found.length > 0) return found;
  }
  return text === undefined || alternativesIn(text) ? [] : named(text);
}

/** Other objects may reach the same variable, whose own method has this name. */
function valuesAt({ file, models }: TableScan, at: Reading, source: Source): Value[] {
  const values = file.read.values(at, source);
  const isInherited = at.call !== undefined && file.flow.receivers(at.call).length > 0;
  if (source !== 'receiver' || isInherited) return values;
  return values.filter((value) => value.kind === 'library' || models.known(value));
}

function namesOf({ file, models }: TableScan, value: Value): string[] {
  const model = models.known(value);
  return model ? [model.name] : file.read.textsOf(value);
}

/** What an action says besides its table and operation. */
export function actionAt(scan: TableScan, at: Reading, action: TableAction): Omit<Use, 'table' | 'operation' | 'rule'> {
  return {
    include: relatedAt(scan, at, action.include),
    nested: relatedAt(scan, at, action.nested),
    events: eventsOf(action, at.member),
    skipsOwnHooks: action.skipsOwnHooks,
  };
}

export function eventsOf({ events }: TableAction, member = ''): string[] | undefined {
  return events?.map((event) => event.replace('{member}', () => member));
}

/** A string may name several relations, as `author.team` and `[tags, author]` do. */
function relatedAt(scan: TableScan, at: Reading, sources: Source | Source[] | undefined): Related | undefined {
  const values = sources === undefined ? [] : scan.file.read.values(at, sources);
  if (values.length === 0) return undefined;
  return {
    tables: values.flatMap((value) => (value.kind === 'string' || value.kind === 'object' ? [] : namesOf(scan, value))),
    fields: values.flatMap((value) => (value.kind === 'string' ? (value.text.match(/[\w$]+/g) ?? []) : [])),
  };
}

/** A class's rows are one object however they came about, so only a `new` in the same function tells. */
export function isNew(models: Models, { fact, frame: { fn } }: Site, source: string | undefined, row?: Value): boolean {
  if (row && models.isUnsaved(row)) return true;
  const origin = fn.originOf(source === 'receiver' ? fact.receiver : (fact.args[0] ?? NONE));
  if (origin?.fn !== fn || origin.loaded) return false;
  return fn.facts.calls.some(({ kind, result }) => kind === 'new' && fn.originOf(result)?.slot === origin.slot);
}
