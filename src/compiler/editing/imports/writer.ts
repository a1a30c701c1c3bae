// Adds, merges and drops the imports and exports of one file, in that file's own style.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { addTo, groupBy } from '../../../model/collections.ts';
import { isJavaScript } from '../../../model/extensions.ts';
import { originalText } from '../../components/translation.ts';
import { modifiersOf } from '../../lower/syntax.ts';
import { loadedSpecifier } from '../../symbols/syntax.ts';
import { keptLoads } from '../kept-loads.ts';
import { removalEdits, widen } from '../removal.ts';
import { isWithin } from '../scope/free-names.ts';
import type { LiveFile, ProjectState, TextEdit } from '../state.ts';
import { indentAt, styleOf } from '../style.ts';
import { spanInFile } from '../written.ts';
import { exportsIn, fileAt, formatOf, type Imported, importsIn, namesDeclaredBy } from './bound.ts';
import { commonJsExports } from './commonjs-exports.ts';
import {
  addedToList,
  type Dialect,
  elementText,
  isListed,
  type Keyword,
  linesAfter,
  linesAtEnd,
  linesAtTop,
  loadLine,
  statementsFor,
  writtenStatements,
} from './lines.ts';

interface Wanted extends Imported {
  keyword: Keyword;
  beside: ts.Node | undefined;
}

/** Say all that is to change, then ask once for `edits`. They do not overlap. */
export class ImportWriter {
  readonly file: LiveFile;
  readonly dialect: Dialect;
  readonly #state: ProjectState;
  readonly #wanted: Wanted[] = [];
  readonly #loads: { specifier: string; beside: ts.Node | undefined }[] = [];
  readonly #exports = new Map<string, string>();
  readonly #removed: ts.Node[] = [];
  readonly #others: TextEdit[] = [];
  readonly #heading: string[] = [];

  /** A file with no code yet is written as `like` is. */
  constructor(state: ProjectState, file: LiveFile, like = file) {
    const model = file.source.statements.length > 0 ? file : like;
    this.#state = state;
    this.file = file;
    this.dialect = {
      ...styleOf(model.source),
      isCommonJs: (formatOf(state, file) ?? formatOf(state, like)) === 'commonjs',
      hasInlineTypes: /\b(?:im|ex)port\s*\{[^}]*\btype\s+\w/.test(model.source.text),
    };
  }

  /** Does nothing if the file has that name already. A new statement goes after `beside`, or in its place if that goes. */
  add(imported: Imported, beside?: ts.Node): void {
    this.#want({ ...imported, keyword: 'import', beside });
  }

  /** `export { exported as local } from`. */
  reexport(imported: Imported, beside?: ts.Node): void {
    this.#want({ ...imported, keyword: 'export', beside });
  }

  /** An import that binds nothing. */
  load(specifier: string, beside?: ts.Node): void {
    if (!this.#loads.some((it) => it.specifier === specifier)) this.#loads.push({ specifier, beside });
  }

  /** Exports a top-level name of the file. In an ES module, the file's own declarations must hold it. */
  export(local: string, exported = local): void {
    this.#exports.set(exported, local);
  }

  /** Specifiers, properties, variables or whole statements. What they leave empty goes too. */
  remove(...nodes: ts.Node[]): void {
    this.#removed.push(...nodes);
  }

  /** Any other change to the file, so that one at the edge of what is removed finds its place. */
  edit(edit: TextEdit): void {
    this.#others.push(edit);
  }

  /** Comments and directives that go above all else, in a file that has no code yet. */
  head(lines: string[]): void {
    this.#heading.push(...lines);
  }

  /** `loadsUsedBy` is code that went: an import that it alone used stays as a bare load, if its module acts. */
  edits(loadsUsedBy?: ts.Node[]): TextEdit[] {
    const { file } = this;
    const wanted = this.#wanted.filter((it) => !this.#isBound(it));
    const emptied = widen(this.#removed);
    const kept = loadsUsedBy ? keptLoads(this.#state, file, emptied, loadsUsedBy) : new Map<ts.Node, TextEdit>();
    const gone = new Set(emptied.filter((it) => !kept.has(it)));
    const edits = [...this.#others, ...kept.values()];
    const fresh = wanted.filter((it) => {
      const merged = this.#merged(it, emptied);
      if (merged) edits.push(merged);
      return !merged;
    });
    const lines = new Map<ts.Node | undefined, string[]>();
    const usual = this.#lastImport(gone);
    for (const { specifier, beside } of this.#loads) addTo(lines, beside ?? usual, loadLine(specifier, this.dialect));
    for (const keyword of ['import', 'export'] as const) {
      const own = fresh.filter((it) => it.keyword === keyword);
      for (const [anchor, group] of groupBy(own, (it) => it.beside ?? usual))
        for (const line of statementsFor(group, keyword, this.dialect)) addTo(lines, anchor, line);
    }
    const placed = Array.from(lines, ([anchor, own]) => {
      if (!anchor) return linesAtTop(file, own);
      if (!gone.delete(anchor)) return linesAfter(file, anchor, own);
      const span = spanInFile(anchor);
      return { file: file.path, ...span, text: own.join(`\n${indentAt(originalText(file.source), span.start)}`) };
    });
    const cuts = removalEdits(file, [...gone]);
    const heading = this.#heading.length > 0 ? [linesAtEnd(file, this.#heading)] : [];
    const added = [...heading, ...placed, ...edits, ...this.#exportEdits(emptied)];
    return [...spaced(added, originalText(file.source), cuts).map((it) => outside(cuts, it)), ...cuts];
  }

  #want(wanted: Wanted): void {
    const isType = wanted.isType && !isJavaScript(this.file.source.fileName);
    const same = this.#wanted.find((it) => it.keyword === wanted.keyword && it.local === wanted.local);
    if (same) same.isType &&= isType;
    else this.#wanted.push({ ...wanted, isType });
  }

  /** A name that is there only as a type, and is wanted as a value, makes way. */
  #isBound({ keyword, local, isType }: Wanted): boolean {
    const bound = importsIn(this.file.source).find((it) => it.local === local && !isWithin(it.node, this.#removed));
    if (keyword === 'export' || !bound) return false;
    if (bound.isType && !isType) this.#removed.push(bound.node);
    return isType || !bound.isType;
  }

  #merged(wanted: Wanted, emptied: ts.Node[]): TextEdit | undefined {
    const { source, path } = this.file;
    if (!isListed(wanted, wanted.keyword, this.dialect)) return undefined;
    const moduleOf = (specifier: string): string => fileAt(this.#state, path, specifier) ?? specifier;
    const listed =
      wanted.keyword === 'import'
        ? importsIn(source)
        : exportsIn(source).flatMap((it) => (it.from ? { ...it, specifier: it.from.specifier } : []));
    const candidates = listed.filter(
      ({ node, specifier }) =>
        ELEMENTS.has(node.kind) && !isWithin(node, emptied) && moduleOf(specifier) === moduleOf(wanted.specifier),
    );
    const isForTypes = ({ statement }: { statement: ts.Node }): boolean => /^\w+\s+type\b/.test(statement.getText());
    const home =
      candidates.find((it) => isForTypes(it) === wanted.isType) ??
      candidates.find((it) => wanted.isType && this.dialect.hasInlineTypes && !isForTypes(it));
    if (!home) return undefined;
    const siblings = candidates.map(({ node }) => node).filter(({ parent }) => parent === home.node.parent);
    const isPattern = home.node.kind === SyntaxKind.BindingElement;
    return addedToList(this.file, siblings, elementText(wanted, isPattern, !isForTypes(home)));
  }

  /** Of those that head the file, so that a new name is there before any code runs. */
  #lastImport(gone: Set<ts.Node>): ts.Node | undefined {
    const statements = writtenStatements(this.file.source);
    const binding = new Set(importsIn(this.file.source).map(({ statement }) => statement));
    const isImport = (it: ts.Node): boolean =>
      it.kind === SyntaxKind.ImportDeclaration ||
      binding.has(it) ||
      (it.kind === SyntaxKind.ExpressionStatement &&
        loadedSpecifier((it as ts.ExpressionStatement).expression) !== undefined);
    const first = statements.findIndex(isImport);
    const end = statements.findIndex((it, at) => at > first && !isImport(it));
    const heading = first < 0 ? [] : statements.slice(first, end < 0 ? undefined : end);
    return heading.findLast((it) => !gone.has(it)) ?? heading[0];
  }

  #exportEdits(emptied: ts.Node[]): TextEdit[] {
    const { file } = this;
    const { semicolon, isCommonJs } = this.dialect;
    const pairs = [...this.#exports];
    if (pairs.length === 0) return [];
    if (isCommonJs) return commonJsExports(file, pairs, emptied, semicolon);
    const listed: string[] = [];
    const edits = pairs.flatMap(([exported, local]) => {
      const own = writtenStatements(file.source).filter((it) => namesDeclaredBy(it).includes(local));
      if (exported === local && own.length > 0 && own.every((it) => namesDeclaredBy(it).length === 1))
        return own.flatMap((it) => exportKeyword(file.path, it) ?? []);
      listed.push(exported === local ? local : `${local} as ${exported}`);
      return [];
    });
    return listed.length > 0 ? [...edits, linesAtEnd(file, [`export { ${listed.join(', ')} }${semicolon}`])] : edits;
  }
}

const ELEMENTS = new Set([SyntaxKind.ImportSpecifier, SyntaxKind.ExportSpecifier, SyntaxKind.BindingElement]);

/** It goes after any decorators. None, if the declaration has it. */
export function exportKeyword(file: string, statement: ts.Node): TextEdit | undefined {
  if (modifiersOf(statement).some(({ kind }) => kind === SyntaxKind.ExportKeyword)) return undefined;
  const decorator = modifiersOf(statement).findLast(({ kind }) => kind === SyntaxKind.Decorator);
  const after = decorator && spanInFile(decorator).end;
  const start =
    after === undefined
      ? spanInFile(statement).start
      : after + originalText(statement.getSourceFile()).slice(after).search(/\S/);
  return { file, start, end: start, text: 'export ' };
}

/** Text that would be put in the middle of a cut goes to its start. */
function outside(cuts: TextEdit[], edit: TextEdit): TextEdit {
  const cut = cuts.find(({ start, end }) => edit.start === edit.end && start < edit.start && edit.start < end);
  return cut ? { ...edit, start: cut.start, end: cut.start } : edit;
}

/** Blocks that are added at the end have one blank line between them, and none above if nothing else is left. */
function spaced(edits: TextEdit[], text: string, cuts: TextEdit[]): TextEdit[] {
  const isBlank = cuts.reduce((left, { start, end }) => left - (end - start), text.trimEnd().length) <= 0;
  const last = edits.filter((it) => it.start === text.length && it.text.endsWith('\n'));
  return edits.map((it) => {
    const at = last.indexOf(it);
    const closes = last.length === 0 && cuts.some(({ start, end }) => start <= it.start && end === text.length);
    if (closes) return { ...it, text: it.text.replace(/\n\n$/, '\n') };
    if (at < 0 || (at === 0 && !(isBlank && edits.length === last.length))) return it;
    return { ...it, text: it.text.replace(/^\n*/, at === 0 ? '' : '\n') };
  });
}
