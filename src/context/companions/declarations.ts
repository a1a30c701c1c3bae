// The types and constants without which a pick cannot be edited.
import { isFunctionKind, usedName } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { CodeReader } from '../code-reader.ts';
import { edgesOutOf } from './leads.ts';

const TYPE_KINDS = new Set(['interface', 'type', 'enum']);
/** A type that more files use belongs to the whole project, and does not change with one function. */
const MOST_USING_FILES = 25;
const LONGEST_IN_OWN_FILE = 600;
const LONGEST_ELSEWHERE = 200;
/** `type Input = z.infer<typeof schema>` says nothing but where to look. */
const INFERRED = /^[^{]*=[^{]*\btypeof\s+([\w$]+)[^{]*$/;

/** The types that a function's signature names, or that a type is made of, and the constants of its file that it reads. */
export function declarationsOf(code: CodeReader, pick: StoredSymbol): StoredSymbol[] {
  if (pick.kind === 'class' || pick.kind === 'module') return [];
  const { parameters = [], returnType } = pick.contract ?? {};
  const written = new Set([...parameters.map(({ type }) => type), returnType].join(' ').split(/[^\p{ID_Continue}$]+/u));
  const edges = edgesOutOf(code, pick).filter(({ kind }) => kind === 'reference');
  const used = [...new Set(edges.map(({ to }) => to))].flatMap((id) => code.symbol(id) ?? []);
  const types = used
    .filter((type) => TYPE_KINDS.has(type.kind) || isPlainClass(code, type))
    .filter((type) => !isFunctionKind(pick.kind) || written.has(usedName(type)))
    .filter(({ id }) => code.edgesTo(id).filter(({ via }) => via === 'import').length <= MOST_USING_FILES)
    .map((type) => schemaBehind(code, type) ?? type)
    .sort((a, b) => Number(b.file === pick.file) - Number(a.file === pick.file));
  const constants = used.filter(
    (it) =>
      it.kind === 'variable' &&
      it.file === pick.file &&
      /^[A-Z][A-Z\d_]+$/.test(it.name) &&
      it.startLine === it.endLine,
  );
  return [...new Set([...types, ...constants.filter((constant) => isShort(constant, pick))])];
}

/** Whether its source is worth more than a pointer to it. */
export function isShort({ file, start, end }: StoredSymbol, pick: StoredSymbol): boolean {
  return end - start <= (file === pick.file ? LONGEST_IN_OWN_FILE : LONGEST_ELSEWHERE);
}

function schemaBehind(code: CodeReader, type: StoredSymbol): StoredSymbol | undefined {
  const name = type.kind === 'type' ? INFERRED.exec(code.sourceOf(type))?.[1] : undefined;
  const used = name === undefined ? [] : code.edgesFrom(type.id).flatMap(({ to }) => code.symbol(to) ?? []);
  return used.find((symbol) => symbol.kind === 'variable' && symbol.name === name);
}

/** A class with no methods is a shape of data. One with methods is a service or a model, which few changes touch. */
function isPlainClass(code: CodeReader, { kind, file, id }: StoredSymbol): boolean {
  return kind === 'class' && !code.symbolsInFile(file).some((it) => it.parent === id && it.kind === 'method');
}
