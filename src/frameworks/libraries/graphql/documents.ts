// What a client sends: the operations in a document, however the code has obtained it.
import { posix } from 'node:path';
import type { LibraryValue } from '../../../flow/api.ts';
import { isGraphqlFile } from '../../../model/graphql-text.ts';
import { nearestTo } from '../../../model/nearest.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { graphqlFiles, parseText, ROOT_TYPES } from '../../families/graphql/syntax.ts';
import type { Operation } from '../../families/graphql/syntax.ts';
import type { Evaluator } from '../../families/requests/evaluator.ts';
import { libraryValueOf } from '../../families/requests/terms.ts';
import type { Term } from '../../families/requests/terms.ts';

/** The options that hold a document, or the body that has it. */
const OPTIONS = ['query', 'mutation', 'subscription', 'document', 'body', 'json', 'data'];
/** Enough for `{ body: JSON.stringify({ query: print(gql(text)) }) }`. */
const MAX_DEPTH = 6;
const MAX_LISTED = 32;

/** An operation of which only the name is known has no type and no fields. */
export function named(name: string): Operation {
  return { name, type: '', fields: [] };
}

export function operationsIn(file: FileScan, on: Evaluator, terms: Term[], depth = 0): Operation[] {
  const within = (inner: Term[]): Operation[] => (depth < MAX_DEPTH ? operationsIn(file, on, inner, depth + 1) : []);
  return terms.flatMap((term) => {
    if (term.kind === 'text')
      return term.text.includes('{') ? parseText(term.text).operations : inFile(file, term.text);
    if (term.kind === 'made') return within(on.argument(term.run, term.site, 0));
    if (term.kind === 'function') return within(on.returned([term]));
    const outside = libraryValueOf(term);
    if (outside) return imported(file, outside);
    if (term.kind !== 'literal' && term.kind !== 'solved') return [];
    const definitions = listed(on, on.field([term], 'definitions', true));
    if (definitions.length > 0) return definitions.flatMap((definition) => compiled(on, definition));
    return within(OPTIONS.flatMap((name) => on.field([term], name, true)));
  });
}

/** The import of a `.graphql` file, or of a constant from a generated file that is not there. */
function imported(file: FileScan, { path, specifier }: LibraryValue): Operation[] {
  const all = inFile(file, specifier);
  if (path.kind !== 'member' || path.of.path.kind !== 'import') return path.kind === 'import' ? all : [];
  const own = all.filter(({ name }) => name === path.name);
  return own.length === 0 && path.name.endsWith('Document') ? [named(path.name.replace(/Document$/, ''))] : own;
}

/** The path may be written in another file or start at an alias, so it is the nearest that ends that way. */
function inFile(file: FileScan, written: string): Operation[] {
  if (!isGraphqlFile(written)) return [];
  const files = file.derived(graphqlFiles);
  const ending = `/${posix.normalize(written).replace(/^(?:\.\.\/|[@~#$]\w*\/)+/, '')}`;
  const fitting = [...files.keys()].filter((path) => `/${path}`.endsWith(ending)).map((path) => ({ file: path }));
  const exact = files.get(posix.join(posix.dirname(file.path), written));
  return (exact ?? (fitting.length > 0 ? files.get(nearestTo(fitting, file.path).file) : undefined))?.operations ?? [];
}

/** A definition that a generator has written out as a syntax tree. */
function compiled(on: Evaluator, definition: Term): Operation[] {
  const at = (start: Term, ...names: string[]): Term[] => names.reduce((terms, name) => on.field(terms, name), [start]);
  const textOf = ([term]: Term[]): string => (term?.kind === 'text' ? term.text : '');
  const type = ROOT_TYPES[textOf(at(definition, 'operation'))];
  if (type === undefined) return [];
  const selections = listed(on, at(definition, 'selectionSet', 'selections'));
  const fields = selections
    .filter((it) => textOf(at(it, 'kind')) === 'Field')
    .map((it) => textOf(at(it, 'name', 'value')));
  return [{ name: textOf(at(definition, 'name', 'value')), type, fields: fields.filter((it) => /^(?!__)\w/.test(it)) }];
}

function listed(on: Evaluator, lists: Term[]): Term[] {
  const written = lists.filter(({ kind }) => kind === 'literal' || kind === 'solved');
  const elements: Term[] = [];
  for (let index = 0; index < MAX_LISTED; index++) {
    const [element] = on
      .field(written, String(index), true)
      .filter(({ kind }) => kind === 'literal' || kind === 'solved');
    if (!element) break;
    elements.push(element);
  }
  return elements;
}
