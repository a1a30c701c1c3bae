// The paths that a script or a component writes.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isComponent } from '../../../model/extensions.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import { isRelative } from '../imports/path-habits.ts';
import type { Layout } from '../layout.ts';
import { descendantsOf, isString } from '../sites.ts';
import type { ProjectState } from '../state.ts';
import { spanInFile } from '../written.ts';
import { homeOf, isToolConfig, toolBases, urlBases } from './bases.ts';
import { inMarkup } from './in-text.ts';
import { joinedParts, type Literal, literalOf } from './literals.ts';
import { argumentsOf, calleeOf, isJoin, type Place, Places, textOf } from './places.ts';
import {
  type Base,
  fixedBase,
  importAt,
  type OpaqueReference,
  ownBase,
  type PathReference,
  type Reference,
  splitGlob,
} from './references.ts';

const TAKES_SPECIFIER =
  /^(?:import|(?:module\.)?require(?:\.resolve)?|import\.meta\.(?:resolve|(?:webpackH|h)ot\??\.accept)|module\.hot\.accept|(?:\w+\.)?createRequire\(.*\)(?:\.resolve)?|(?:vi|vitest|jest|rs|sb)\.(?:(?:do|un|doUn|dont|set|deepUn|unstable_(?:un)?)?[mM]ock(?:Module)?|(?:import|require)(?:Actual|Mock)|(?:create|gen)MockFromModule)|(?:\w+\.)?mock\.module|t\.mock(?:Import|Require)|td\.replace(?:Esm)?|proxyquire(?:\.\w+(?:\(\))?)*|esmock(?:\.\w+)?|rewire)$/;
const TAKES_GLOB = /^(?:import\.meta|Astro)\.glob\w*$/;
const TAKES_FOLDER = /^(?:require\.context|import\.meta\.webpackContext)$/;
/** Node looks for their first argument from where it was started. */
const FROM_WORKING_FOLDER = /(?:^|\.)(?:Worker|fork|readFile(?:Sync)?|createReadStream|existsSync)$/;
const LISTS = /(?:readdir|opendir)(?:Sync)?$|require(?:All|Dir\w*)$/;
/** A loader that is given a variable, or is passed on itself. */
export const LOADS_VARIABLE = /\b(?:import|require)\(\s*[\w$.]+\s*[,)[]|\(require\)/;
const VARIABLE = /^[\w$.]+(?:\[.*\])?$/;
const ANGULAR_KEYS = ['templateUrl', 'styleUrl', 'styleUrls'];
const DIRECTIVE = /(?<=^\/\/\/\s*<reference\s+(?:path\s*=\s*['"]|types\s*=\s*['"](?=\.)))[^'"\n]+/gm;
const DOC_IMPORT = /(?<=\bimport\(\s*['"]|@import\b[^'"@]*['"])[^'"\s]+/g;

export function inCode(state: ProjectState, path: string): Reference[] {
  return new CodeReader(state, path).read();
}

function isLoaded({ parent }: ts.Node): boolean {
  return /(?:^|\.)pathToFileURL$|^(?:import|require)$/.test(calleeOf(parent) ?? '');
}

class CodeReader {
  readonly #layout: Layout;
  readonly #file: string;
  readonly #own: Base;
  readonly #text: string;
  readonly #source: ts.SourceFile;
  readonly #nodes: ts.Node[];
  readonly #places: Places;
  /** By where each starts. The first reading of a string stands. */
  readonly #found = new Map<number, Reference>();
  readonly #taken = new Set<ts.Node>();

  constructor(state: ProjectState, file: string) {
    this.#layout = state.layout;
    this.#file = file;
    this.#own = ownBase(folderOf(file));
    this.#text = state.originals.get(file) ?? '';
    this.#source = state.file(file).source;
    this.#nodes = descendantsOf(this.#source);
    this.#places = new Places(file, homeOf(state.layout, file), this.#nodes);
  }

  read(): Reference[] {
    for (const node of this.#source.imports) this.#addImport(node);
    if (isComponent(this.#file)) for (const it of inMarkup(this.#layout, this.#file, this.#text)) this.#add(it);
    for (const node of this.#nodes) this.#visit(node);
    for (const { 0: text, index } of this.#text.matchAll(DIRECTIVE)) {
      this.#addPath({ start: index, end: index + text.length, text }, [this.#own], 'anchored', { isModule: true });
    }
    for (const comment of this.#text.matchAll(/\/\*\*[^]*?\*\//g)) {
      for (const it of comment[0].matchAll(DOC_IMPORT))
        this.#add(importAt(this.#file, comment.index + it.index, it[0]));
    }
    return [...this.#found.values()];
  }

  /** Parents come first, and mark the parts that they have understood. */
  #visit(node: ts.Node): void {
    if (this.#taken.has(node)) return;
    const callee = calleeOf(node);
    if (callee !== undefined) this.#readCall(node, callee);
    else if (node.kind === SyntaxKind.ModuleDeclaration) this.#addImport((node as ts.ModuleDeclaration).name);
    else if (node.kind === SyntaxKind.BinaryExpression || node.kind === SyntaxKind.TemplateExpression)
      this.#readSum(node);
    else if (isString(node)) this.#readString(node);
    else if (
      node.kind === SyntaxKind.MetaProperty &&
      /^\{.*\b(?:dirname|filename|url)\b.*\}=/.test(textOf(node.parent))
    )
      this.#addOpaque(node);
    if (this.#places.of(node)?.is === 'folder' && !this.#isPassedOn(node)) this.#addOpaque(node);
  }

  #readCall(call: ts.Node, callee: string): void {
    const [first, second] = argumentsOf(call);
    const literal = first && literalOf(first);
    const bases = urlBases(this.#layout, this.#file, literal?.text ?? '');
    if (!first) return;
    if (isJoin(call)) return this.#readJoin(call, callee);
    if (callee === 'URL' && this.#places.of(second)?.is === 'file') {
      if (!literal || literal.text.startsWith('*')) return this.#addOpaque(call);
      if (/^[a-z]+:/.test(literal.text)) return;
      const text = literal.text.replace(/[?#].*/, '');
      const certainty = bases[0]?.isOwn ? 'anchored' : 'sure';
      return this.#addPath(
        { ...literal, text, end: literal.start + text.length },
        bases,
        certainty,
        this.#listing(call),
      );
    }
    if (TAKES_GLOB.test(callee)) {
      const patterns =
        first.kind === SyntaxKind.ArrayLiteralExpression ? (first as ts.ArrayLiteralExpression).elements : [first];
      for (const pattern of patterns) this.#addGlob(pattern, callee.startsWith('Astro') ? 'loads' : 'keys');
    }
    if (!literal) return this.#readComputed(call, callee, first);
    if (TAKES_FOLDER.test(callee)) this.#addPath(literal, bases, 'anchored', { glob: '**', use: 'keys' });
    else if (TAKES_SPECIFIER.test(callee) && literal.isWhole) this.#addImport(first);
    else if (TAKES_SPECIFIER.test(callee) && (isRelative(literal.text) || !bases[0]?.isOwn))
      this.#addPath(literal, bases, 'anchored');
    else if (FROM_WORKING_FOLDER.test(callee) && literal.isWhole) this.#addFromHome(literal);
  }

  #readComputed(call: ts.Node, callee: string, argument: ts.Node): void {
    const place = this.#places.of(argument);
    if (place?.is === 'file' && /(?:^|\.)(?:basename|parse)$/.test(callee)) this.#addOpaque(call, { isByName: true });
    else if (place?.is === 'file' && /dir/i.test(callee) && !this.#places.of(call)) this.#addOpaque(call);
    else if (!place && /^(?:import|require)$/.test(callee) && VARIABLE.test(textOf(argument))) this.#addOpaque(call);
  }

  #readJoin(call: ts.Node, callee: string): void {
    const all = argumentsOf(call);
    const place = this.#places.of(all[0]);
    const startsUnknown = !place && !all.slice(0, 1).every(isString);
    const steps = place || startsUnknown ? all.slice(1) : all;
    const end = steps.findIndex((it) => !isString(it));
    const fixed = steps.slice(0, end < 0 ? undefined : end);
    const literals = (fixed.length > 0 ? fixed : steps.slice(0, 1)).flatMap((it) => literalOf(it) ?? []);
    const [first, next] = literals;
    if (place?.is === 'folder' && !first) this.#addPath(this.#nothingAt(call), [this.#own], 'maybe', { glob: '*' });
    if (!first || first.text.startsWith('*')) return;
    const text = literals.map((it) => it.text).join('/');
    const whole = { start: first.start, end: literals.at(-1)?.end ?? first.end, text };
    const separator = next && this.#text.slice(first.end, next.start);
    const more = { separator, ...(fixed.length > 0 && end >= 0 ? { glob: '*' } : this.#listing(call)) };
    if (!place) {
      const lastName = end < 0 && startsUnknown && isLoaded(call) ? baseName(text) : undefined;
      if (lastName !== undefined) this.#addOpaque(call, { lastName });
      // A bare `resolve` may be a promise's.
      const isFromHome =
        !startsUnknown && callee.endsWith('resolve') && /[./]/.test(callee + text) && /^[\w.]/.test(text);
      if (isFromHome) this.#addPath(whole, [fixedBase(homeOf(this.#layout, this.#file))], 'sure', more);
      else if (next) this.#addPath(whole, toolBases(this.#layout, this.#file, text), 'maybe', more);
      return;
    }
    for (const node of [...all.slice(0, 1), ...fixed]) this.#take(node);
    const base = { folder: place.path, prefix: text.startsWith('/') ? '/' : '', isOwn: place.is === 'folder' };
    if (place.is !== 'file') return this.#addPath(whole, [base], base.isOwn ? 'anchored' : 'sure', more);
    if (text.startsWith('../')) this.#addPath(whole, [{ ...this.#own, prefix: '../' }], 'anchored', more);
    else this.#addOpaque(call);
  }

  /** `__dirname + '/a'`, or the same as a template. */
  #readSum(node: ts.Node): void {
    const { left, right, operatorToken } = node as ts.BinaryExpression;
    const { head, templateSpans } = node as ts.TemplateExpression;
    const isTemplate = node.kind === SyntaxKind.TemplateExpression;
    const made = literalOf(node);
    if (made && /^\.\.?\/[^*]*\w\/[^/]*\*/.test(made.text) && LOADS_VARIABLE.test(this.#text))
      return this.#addPath(made, [this.#own], 'maybe');
    if (isTemplate ? head.text !== '' : operatorToken.kind !== SyntaxKind.PlusToken) return;
    const start = isTemplate ? templateSpans[0]?.expression : left;
    const place: Place | undefined = this.#places.of(start);
    if (!start || !place || place.is === 'file') return;
    const literal = isTemplate ? joinedParts(templateSpans.map((it) => it.literal)) : literalOf(right);
    if (!literal?.text.startsWith('/')) return;
    const goesOn = !isTemplate && (node.parent as ts.BinaryExpression).operatorToken?.kind === SyntaxKind.PlusToken;
    const base = { folder: place.path, prefix: '/', isOwn: place.is === 'folder' };
    this.#take(start);
    this.#addPath({ ...literal, text: literal.text + (goesOn ? '*' : '') }, [base], base.isOwn ? 'anchored' : 'sure');
  }

  #readString(node: ts.Node): void {
    const literal = literalOf(node);
    if (!literal) return;
    const holder = node.parent.kind === SyntaxKind.ArrayLiteralExpression ? node.parent.parent : node.parent;
    const key = holder.kind === SyntaxKind.PropertyAssignment ? textOf((holder as ts.PropertyAssignment).name) : '';
    if (ANGULAR_KEYS.includes(key)) return this.#addPath(literal, [this.#own], 'sure');
    const isConfig = isToolConfig(this.#file);
    for (const { 0: text, index } of literal.text.matchAll(/[^\s=!]+/g)) {
      const namesFile = /\w\.\w+$/.test(text);
      if (!isRelative(text) && !namesFile && !(isConfig && text.includes('/'))) continue;
      if (/^[./]*$/.test(text) || (!isConfig && text !== literal.text && !text.includes('/'))) continue;
      const word = { start: literal.start + index, end: literal.start + index + text.length, text };
      const isSure = isConfig && (namesFile || /\w\/|^\.\//.test(text)) && !(text.startsWith('/') && !namesFile);
      const aliased = urlBases(this.#layout, this.#file, text).filter(({ prefix }) => prefix.length > 1);
      const bases = [...aliased, ...toolBases(this.#layout, this.#file, text)];
      this.#addPath(word, bases, isSure ? 'sure' : 'maybe', { use: 'selects', isBare: text !== literal.text });
    }
  }

  #addGlob(node: ts.Node, use: PathReference['use']): void {
    const literal = literalOf(node);
    if (!literal) return;
    const text = literal.text.replace(/^!/, '');
    const start = literal.end - text.length;
    const bases = urlBases(this.#layout, this.#file, text);
    if (!text.startsWith('**')) this.#addPath({ ...literal, start, text }, bases, 'anchored', { use });
  }

  #addFromHome(literal: Omit<Literal, 'isWhole'>): void {
    const home = homeOf(this.#layout, this.#file);
    const isThere = this.#layout.tree.findOnDisk(`${home}/${literal.text}`.replace(/^\//, '')) !== undefined;
    if (isThere) this.#addPath(literal, [fixedBase(home)], 'sure');
  }

  #addImport(node: ts.Node): void {
    const literal = isString(node) ? literalOf(node) : undefined;
    if (!literal) return;
    const reference = importAt(this.#file, literal.start, literal.text);
    this.#add({ ...reference, end: literal.end - (literal.text.length - reference.text.length) });
  }

  #addPath(
    { start, end, text }: Omit<Literal, 'isWhole'>,
    bases: Base[],
    certainty: PathReference['certainty'],
    more: Partial<PathReference> = {},
  ): void {
    const split = splitGlob(start, text);
    const cut = split.glob?.length ?? 0;
    // The steps of a join are written further apart than its text has them.
    const place =
      cut === 0 ? { ...split, end } : more.separator ? { ...split, end: Math.max(start, end - cut) } : split;
    const glob = split.glob ?? more.glob;
    this.#add({ kind: 'path', file: this.#file, bases, certainty, use: 'loads', ...more, ...place, glob });
  }

  #addOpaque(node: ts.Node, more: Partial<OpaqueReference> = {}): void {
    const { start, end } = spanInFile(node);
    this.#found.set(-start - 1, { kind: 'opaque', file: this.#file, start, end, text: textOf(node), ...more });
    if (LISTS.test(calleeOf(node.parent) ?? ''))
      this.#addPath(this.#nothingAt(node), [this.#own], 'maybe', { glob: '*' });
    this.#take(node);
  }

  #add(reference: Reference): void {
    if (!this.#found.has(reference.start)) this.#found.set(reference.start, reference);
  }

  /** Whether the file's folder only goes into a constant, or into another way to say the same. */
  #isPassedOn(node: ts.Node): boolean {
    const { parent } = node;
    if ((parent as ts.VariableDeclaration).name === node || this.#places.of(parent)?.is === 'folder') return true;
    if (parent.kind !== SyntaxKind.VariableDeclaration) return false;
    const isExported = textOf(parent.parent.parent).startsWith('export');
    return !isExported && this.#places.of((parent as ts.VariableDeclaration).name) !== undefined;
  }

  /** Only the file's own folder needs marking. What else is inside a call is read in its turn. */
  #take(node: ts.Node): void {
    if (isString(node) || this.#places.of(node)?.is === 'folder')
      for (const it of descendantsOf(node)) this.#taken.add(it);
  }

  #listing(call: ts.Node): Partial<PathReference> {
    return LISTS.test(calleeOf(call.parent) ?? '') ? { glob: '*' } : {};
  }

  #nothingAt(node: ts.Node): Literal {
    const { start } = spanInFile(node);
    return { start, end: start, text: '', isWhole: true };
  }
}
