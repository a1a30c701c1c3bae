// Finds all that shares one list of parameters: the names that hold the function, its declarations and its calls.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { declarationsBeside } from '../../../model/extensions.ts';
import { calleeText, isFunctionLiteral, isNamed, nameText, unwrap } from '../../lower/syntax.ts';
import { isAssignment, isFromJsDoc, memberName, oneLine, shorten, withWrappers } from '../../symbols/syntax.ts';
import { Bindings } from '../bindings.ts';
import { type Family, familyOf, type ImportGraph } from '../family.ts';
import { roleOf } from '../roles.ts';
import { descendantsOf, holderOf, nameOf, type Site, Sites } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import type { Target } from '../targets.ts';
import { isDefaultExport, type Place, type Uses, usesOf, usesOfFamily } from '../uses.ts';
import { type Call, contextOf, expressionOf, LOOKS_AT_ARGUMENTS, picksArguments } from './contexts.ts';
import { defaultTakenFrom, inType } from './mentions.ts';
import type { Signature } from './order.ts';
import { adoptInstanceUses } from './prototypes.ts';
import { joinedByShape } from './shapes.ts';
import { EMPTY_MOCK, exportsDefault, partsOf, saysWhatItHolds, SIGNATURES, SLOTS } from './values.ts';

const EXPRESSIONS = new Set([SyntaxKind.FunctionExpression, SyntaxKind.ClassExpression]);

export class Trace {
  readonly state: ProjectState;
  readonly families: Family[] = [];
  readonly signatures = new Map<Signature, LiveFile>();
  readonly calls = new Map<ts.Node, Call & { file: LiveFile }>();
  /** The `1` of `Parameters<typeof f>[1]`. */
  readonly positions: Place[] = [];
  /** What stands in the way of any change. */
  readonly obstacles: Problem[] = [];
  /** Where code that cannot be changed may call it. */
  readonly #escapes = new Map<ts.Node, Problem>();
  /** The expressions that give one of the names its value, and so do not escape. */
  readonly #sources = new Set<ts.Node>();
  readonly #seen = new Set<string>();
  readonly #imports: ImportGraph;
  protected readonly name: string;

  constructor(state: ProjectState, imports: ImportGraph, name: string) {
    this.state = state;
    this.#imports = imports;
    this.name = name;
  }

  get escapes(): [ts.Node, Problem][] {
    return [...this.#escapes].filter(([node]) => !this.#sources.has(node));
  }

  start(target: Target): void {
    const { file, entry } = target;
    for (const node of [entry.node, ...(entry.overloads ?? [])]) this.declared(file, node);
    this.#take(usesOf(this.state, target, this.#imports));
    const isNameless = target.name === undefined && !isDefaultExport(entry.declaration);
    // Only its own body can use the name of `return function f() {}`. All other calls go through its value.
    const isValue =
      entry.declaration === entry.node &&
      EXPRESSIONS.has(entry.node.kind) &&
      !isDefaultExport(withWrappers(entry.node).parent);
    if (isNameless || isValue) this.used(file, entry.node);
    if (isDefaultExport(entry.declaration) || this.families.some(exportsDefault)) this.#defaultTwin(file);
    for (const family of this.families) for (const site of joinedByShape(family, this.#imports)) this.#followSite(site);
    for (const site of this.families.flatMap(adoptInstanceUses)) this.#use(site);
  }

  /** Takes in all that has this name. Returns whether the project says what that holds. */
  follow(file: LiveFile, name: ts.Node, half: 0 | -1 = -1): boolean {
    const text = nameText(name);
    const site = text === undefined ? undefined : new Sites(this.state, [text]).at(file.path, name).at(half);
    return site !== undefined && this.#followSite(site);
  }

  #followSite({ file, node, name, half }: Site): boolean {
    const isAt = (it: Site): boolean => it.node === node && it.half === half;
    let family = this.families.find(({ sites }) => sites.some(isAt));
    if (!family) {
      // Families of one name share their keys, so that they can be joined.
      const bindings =
        this.families.find((it) => it.name === name)?.bindings ?? new Bindings(new Sites(this.state, [name]));
      family = familyOf(bindings, bindings.sites.at(file.path, node).find(isAt) as Site, this.#imports);
      const home = family.sites.find((it) => nameOf(holderOf(it)) === it.node && isDefaultExport(holderOf(it)));
      this.#take(usesOfFamily(this.state, family, this.#imports, home?.file));
    }
    return family.foreign.length === 0 && family.sites.some(saysWhatItHolds);
  }

  #take({ families, uses }: Uses): void {
    this.families.push(...families);
    for (const site of families.flatMap(({ sites }) => sites)) {
      if (!site.inComment && this.#isNew('site', site, site.half)) this.#declaration(site);
    }
    for (const use of uses) if (this.#isNew('use', use)) this.#use(use);
  }

  #isNew(what: string, { file, node }: Place, half = ''): boolean {
    const key = `${what} ${file.path} ${node.pos} ${node.end} ${half}`;
    return !this.#seen.has(key) && Boolean(this.#seen.add(key));
  }

  #defaultTwin({ path }: LiveFile): void {
    const twin = declarationsBeside(path);
    if (twin === undefined || !this.state.texts.has(twin)) return;
    const file = this.state.file(twin);
    for (const node of file.source.statements.filter(isDefaultExport)) {
      if (node.kind === SyntaxKind.ExportAssignment) this.follow(file, (node as ts.ExportAssignment).expression);
      else this.declared(file, node);
    }
  }

  #declaration(site: Site): void {
    const { file, node, half } = site;
    const holder = holderOf(site) as ts.BindingElement;
    if (holder.kind === SyntaxKind.BindingElement && (holder.name === node || holder.propertyName === node))
      return this.#destructured(site, holder);
    if (nameOf(holder) !== node) return;
    const { kind } = holder as ts.Node;
    if (kind === SyntaxKind.ShorthandPropertyAssignment) return half === 'left' ? this.#value(file, node) : undefined;
    if (roleOf(site) === 'access') {
      const { parent } = withWrappers(holder);
      return isAssignment(parent) && unwrap(parent.left) === holder ? this.#value(file, parent.right) : undefined;
    }
    if (kind === SyntaxKind.Parameter || kind === SyntaxKind.GetAccessor || kind === SyntaxKind.SetAccessor)
      return this.refuse(
        file,
        node,
        `${site.name} gets its function from elsewhere, so that cannot be changed with it`,
      );
    if (!SLOTS.has(kind)) return this.declared(file, holder);
    const { type, initializer } = holder as ts.Node as ts.VariableDeclaration;
    if (type) this.#type(file, type);
    if (initializer) this.#value(file, initializer);
    else if (kind === SyntaxKind.VariableDeclaration && /^For(?:Of|In)/.test(SyntaxKind[holder.parent.parent.kind]))
      this.refuse(file, node, `${site.name} gets its function from a loop`);
  }

  #destructured({ file, node }: Site, element: ts.BindingElement): void {
    const { name, propertyName, initializer, parent, dotDotDotToken } = element;
    if (name?.kind !== SyntaxKind.Identifier) return;
    const key = propertyName ?? name;
    const isKeyed = parent.kind === SyntaxKind.ObjectBindingPattern && !dotDotDotToken;
    const isKnown = isKeyed && (nameText(key) === 'default' || this.follow(file, key, 0));
    if (!isKnown) this.refuse(file, node, `${name.text} gets its function from a value that is not followed`);
    this.follow(file, name);
    if (initializer) this.#value(file, initializer);
  }

  protected declared(file: LiveFile, node: ts.Node): void {
    if (!SIGNATURES.has(node.kind) || this.signatures.has(node as Signature)) return;
    this.addSignature(file, node);
    const name = node.kind === SyntaxKind.FunctionExpression ? nameOf(node) : undefined;
    if (name) this.follow(file, name);
  }

  protected addSignature(file: LiveFile, node: ts.Node): void {
    if (isFromJsDoc(node)) this.refuse(file, node, `a comment declares the parameters of ${this.name}`);
    else this.signatures.set(node as Signature, file);
  }

  /** What one of the names is given. */
  #value(file: LiveFile, written: ts.Node): void {
    const node = unwrap(written);
    if (this.#sources.has(node)) return;
    this.#sources.add(node);
    for (let at = written; at !== node; at = (at as ts.AsExpression).expression) {
      const { type } = at as Partial<ts.AsExpression>;
      if (type) this.#type(file, type);
    }
    if (isFunctionLiteral(node) || node.kind === SyntaxKind.ClassExpression) return this.declared(file, node);
    const inner = picksArguments(file, node) ? [] : partsOf(node);
    for (const part of inner) this.#value(file, part);
    if (inner.length > 0 || node.kind === SyntaxKind.NullKeyword || isNamed(node, 'undefined')) return;
    if (EMPTY_MOCK.test(oneLine(node)) || this.#seen.has(`use ${file.path} ${node.pos} ${node.end} `)) return;
    const name = node.kind === SyntaxKind.Identifier || memberName(node) !== undefined ? nameOf(node) : undefined;
    if (name && this.follow(file, name)) return;
    this.refuse(file, node, `${this.name} is also ${shorten(oneLine(node), 40)}, whose parameters cannot be changed`);
  }

  #type(file: LiveFile, type: ts.Node): void {
    switch (type.kind) {
      case SyntaxKind.FunctionType:
      case SyntaxKind.CallSignature:
        return this.addSignature(file, type);
      case SyntaxKind.UnionType:
      case SyntaxKind.IntersectionType:
      case SyntaxKind.ParenthesizedType:
      case SyntaxKind.TypeLiteral:
        return type.forEachChild((child) => this.#type(file, child));
      case SyntaxKind.TypeReference:
      case SyntaxKind.IndexedAccessType:
      case SyntaxKind.ImportType: {
        const { checker } = file.project;
        const isCallable = checker.getNonNullableType(checker.getTypeAtLocation(type)).getCallSignatures().length > 0;
        const message = `${this.name} has the type ${shorten(oneLine(type), 40)}, which others may have too: write its parameters out first`;
        if (isCallable) this.#escapes.set(type, problemAt(file, type, message));
        break;
      }
      default:
    }
  }

  #use({ file, node }: Place): void {
    const taken = defaultTakenFrom(node);
    if (taken) {
      for (const name of taken.names) this.follow(file, name);
      for (const value of taken.values) this.used(file, value);
    } else if (
      node.parent.kind !== SyntaxKind.BindingElement ||
      (node.parent as ts.BindingElement).initializer === node
    ) {
      this.used(file, expressionOf(node));
    }
  }

  protected used(file: LiveFile, node: ts.Node): void {
    const typed = inType(node);
    if (typed === 'harmless') return;
    if (typed === 'whole') return this.escape(file, node, 'gives its parameters to a type');
    if (typed) return void this.positions.push({ file, node: typed });
    if (nameText(node) !== undefined && node.kind !== SyntaxKind.Identifier) return this.#spelled(file, node);
    const context = contextOf(file, node);
    switch (context.is) {
      case 'call':
        return void this.calls.set(context.call.node, { ...context.call, file });
      case 'passed':
        // In `a ? f : g`, the same calls reach both.
        for (const part of partsOf(context.node)) this.#value(file, part);
        return this.used(file, context.node);
      case 'stored':
        return this.follow(file, context.name, 0) ? undefined : this.escape(file, context.name, 'is stored');
      case 'assigned':
        return this.#value(file, context.value);
      case 'watched':
        return this.refuse(file, node, `${this.name} ${context.how}`);
      case 'escaped':
        return this.escape(file, node, context.how);
      case 'harmless':
    }
  }

  /** `'f' in x`, `spyOn(x, 'f')` */
  #spelled(file: LiveFile, node: ts.Node): void {
    if (node.parent.kind !== SyntaxKind.CallExpression) return;
    const call = node.parent as ts.CallExpression;
    const callee = calleeText(call.expression);
    const hasCode = descendantsOf(call).some((it) => isFunctionLiteral(it) && it.parameters.length > 0);
    if (hasCode || LOOKS_AT_ARGUMENTS.test(file.source.text))
      this.refuse(file, node, `${callee} replaces ${this.name}, and this file looks at the arguments of calls`);
    else if (!/spy|stub|method|hasOwn/.test(callee)) this.escape(file, node, `is named to ${callee}`);
  }

  protected escape(file: LiveFile, node: ts.Node, how: string): void {
    this.#escapes.set(node, problemAt(file, node, `${this.name} ${how}`));
  }

  protected refuse(file: LiveFile, node: ts.Node, message: string): void {
    this.obstacles.push(problemAt(file, node, message));
  }
}
