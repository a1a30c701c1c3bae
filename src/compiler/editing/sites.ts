// Every place where a name is written, found from the syntax alone.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { NodeHandle } from 'typescript/sync';
import type { Problem } from '../../model/edits.ts';
import { isJavaScript } from '../../model/extensions.ts';
import { escapeRegExp } from '../../model/plain-text.ts';
import { type LiveFile, problemAt, type ProjectState } from './state.ts';

/**
 * A shorthand (`{ a }`, `import { a }`) is two sites: the `left` and the `right` of its long form. So writing one out
 * changes neither the number of sites nor their order, and a site has the same `key` before and after a rename.
 */
export interface Site {
  key: string;
  file: LiveFile;
  node: ts.Node;
  name: string;
  half: 'whole' | 'left' | 'right';
  /** It is in a doc comment, and is no type there. */
  inComment: boolean;
}

const NAME_KINDS = new Set([
  SyntaxKind.Identifier,
  SyntaxKind.PrivateIdentifier,
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
]);

export class Sites {
  readonly state: ProjectState;
  readonly #names: string[];
  readonly #byFile = new Map<string, Site[]>();
  readonly #byPlace = new Map<string, Site[]>();
  readonly #byKey = new Map<string, Site>();

  constructor(state: ProjectState, names: string[]) {
    this.state = state;
    this.#names = names;
  }

  filesMentioning(name: string): string[] {
    const pattern = mentionOf([name]);
    return [...this.state.texts].filter(([, text]) => text.search(pattern) >= 0).map(([path]) => path);
  }

  named(name: string): Site[] {
    return this.filesMentioning(name).flatMap((path) => this.inFile(path).filter((site) => site.name === name));
  }

  inFile(path: string): Site[] {
    const known = this.#byFile.get(path);
    if (known) return known;
    const file = this.state.file(path);
    const sites: Site[] = [];
    for (const { node, inComment } of findNames(file, this.#names)) {
      const { text: name } = node as ts.Identifier;
      const halves = isShorthand(node) ? (['left', 'right'] as const) : (['whole'] as const);
      const here = halves.map((half, at) => ({
        key: `${path}#${sites.length + at}`,
        file,
        node,
        name,
        half,
        inComment,
      }));
      for (const site of here) this.#byKey.set(site.key, site);
      this.#byPlace.set(`${path}:${node.end}`, here);
      sites.push(...here);
    }
    this.#byFile.set(path, sites);
    return sites;
  }

  withKey(key: string): Site | undefined {
    return this.#byKey.get(key);
  }

  at(path: string, node: ts.Node | undefined): Site[] {
    this.inFile(path);
    return this.#byPlace.get(`${path}:${node?.end}`) ?? [];
  }

  /** The site that gives a declaration its name. */
  declaring(path: string, declaration: ts.Node): Site | undefined {
    const sites = this.at(path, nameOf(declaration));
    return declaration.kind === SyntaxKind.ShorthandPropertyAssignment ? sites[0] : sites.at(-1);
  }

  /** A site's key; or `outside:…` in a library; or `other:…` for a declaration that has some other name. */
  keyOf(handle: NodeHandle): string {
    const path = this.state.pathOf(handle.path);
    if (path === undefined) return `outside:${handle.path}#${handle.index}`;
    const declaration = handle.resolve();
    return (declaration && this.declaring(path, declaration)?.key) ?? `other:${path}#${handle.kind}`;
  }
}

export function problemOf({ file, node }: Site, message: string): Problem {
  return problemAt(file, node, message);
}

export function nameOf(declaration: ts.Node): ts.Node | undefined {
  switch (declaration.kind) {
    case SyntaxKind.BinaryExpression:
      return nameOf((declaration as ts.BinaryExpression).left);
    case SyntaxKind.ElementAccessExpression:
      return (declaration as ts.ElementAccessExpression).argumentExpression;
    case SyntaxKind.CallExpression:
      return (declaration as ts.CallExpression).arguments[1];
    case SyntaxKind.Identifier:
      return declaration;
    default: {
      const { name } = declaration as { name?: ts.Node };
      return name?.kind === SyntaxKind.ComputedPropertyName ? (name as ts.ComputedPropertyName).expression : name;
    }
  }
}

/** The node that a name belongs to, looking past the brackets of `['name']() {}`. */
export function holderOf({ node }: Site): ts.Node {
  const { parent } = node;
  return parent.kind === SyntaxKind.ComputedPropertyName && isString(node) ? parent.parent : parent;
}

export function isString({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.StringLiteral || kind === SyntaxKind.NoSubstitutionTemplateLiteral;
}

/** Matches the names as whole words, and any escape that could spell one of their letters. */
function mentionOf(names: string[]): RegExp {
  const words = names.map(escapeRegExp);
  const codes = Array.from(names.join(''), (letter) => letter.codePointAt(0)?.toString(16));
  return new RegExp(`(?<![\\w$])(?:${words.join('|')})(?![\\w$])|\\\\u\\{?0*(?:${anyCase(codes.join('|'))})`, 'g');
}

function anyCase(pattern: string): string {
  return pattern.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/** In source order. It enters only the nodes whose text mentions a name. */
export function findNames(file: LiveFile, names: string[]): { node: ts.Node; inComment: boolean }[] {
  const offsets = [...file.source.text.matchAll(mentionOf(names))].map((match) => match.index);
  // In JavaScript, a type from a doc comment is the child of a node that lies elsewhere.
  const entersAll = isJavaScript(file.source.fileName);
  const found = new Map<number, { node: ts.Node; inComment: boolean }>();
  const pending: [ts.Node, boolean][] = offsets.length > 0 ? [[file.source, false]] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, inComment] = next;
    const isName = NAME_KINDS.has(node.kind) && names.includes((node as ts.Identifier).text) && node.end > node.pos;
    if (isName && isWritten(file, node) && (!inComment || !found.has(node.end)))
      found.set(node.end, { node, inComment });
    for (const comment of node.jsDoc ?? []) if (holdsAny(comment, offsets)) pending.push([comment, true]);
    node.forEachChild((child) => {
      if (entersAll || holdsAny(child, offsets)) pending.push([child, inComment]);
    });
  }
  return [...found.values()].sort((a, b) => a.node.end - b.node.end);
}

/** The compiler makes up some nodes for JavaScript, which have a name but no text of their own. */
function isWritten({ source }: LiveFile, node: ts.Node): boolean {
  const text = source.text.slice(Math.max(node.pos, 0), node.end);
  return text.includes((node as ts.Identifier).text) || text.includes('\\u');
}

function holdsAny({ pos, end }: ts.Node, offsets: number[]): boolean {
  let [low, high] = [0, offsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] ?? 0) < pos) low = middle + 1;
    else high = middle;
  }
  return (offsets[low] ?? Infinity) < end;
}

function isShorthand(node: ts.Node): boolean {
  const { parent } = node;
  const { name, propertyName, dotDotDotToken } = parent as ts.BindingElement;
  switch (parent.kind) {
    case SyntaxKind.ShorthandPropertyAssignment:
      return name === node;
    case SyntaxKind.BindingElement:
      return (
        name === node && !propertyName && !dotDotDotToken && parent.parent.kind === SyntaxKind.ObjectBindingPattern
      );
    case SyntaxKind.ImportSpecifier:
    case SyntaxKind.ExportSpecifier:
      return !propertyName;
    default:
      return false;
  }
}

export function descendantsOf(root: ts.Node): ts.Node[] {
  const nodes = [root];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

export function ancestorsOf(node: ts.Node): ts.Node[] {
  const nodes: ts.Node[] = [];
  for (let around = node; around.kind !== SyntaxKind.SourceFile; around = around.parent) nodes.push(around.parent);
  return nodes;
}
