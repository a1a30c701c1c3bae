// Keeps every name meaning what it did, in the body that moves and at the place where it lands.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { modifiersOf } from '../../lower/syntax.ts';
import type { Binding } from '../../names/scopes.ts';
import { functionAround } from '../scope/variables.ts';
import { bindingAt, freeNames, freshName, isWithin, type Reference, referencesIn } from '../scope/free-names.ts';
import { descendantsOf, nameOf } from '../sites.ts';
import type { Callee } from './callee.ts';
import { type Copier, type Patch, patchFor, word } from './text.ts';
import { isInMarkup, Obstacle, type Use } from './use.ts';

const freeInScope = new WeakMap<ts.Node, Set<string>>();

/** Gives out names for the variables that a body brings to a use. */
export class Namer {
  readonly declared: string[] = [];
  readonly #callee: Callee;
  readonly #use: Use;

  constructor(callee: Callee, use: Use) {
    this.#callee = callee;
    this.#use = use;
  }

  /** One of the function's own names is kept if it can be. */
  declare(wanted: string, isOwn: boolean): string {
    const { node, taken } = this.#use;
    const scope = functionAround(node);
    const free = freeInScope.get(scope) ?? new Set(freeNames([scope]).map(({ name }) => name));
    freeInScope.set(scope, free);
    const isFree = (name: string): boolean =>
      !taken.has(name) &&
      !this.declared.includes(name) &&
      !free.has(name) &&
      !bindingAt(node, name, 'any') &&
      ((isOwn && name === wanted) || freshName(name, [this.#callee.node]) === name);
    let name = wanted;
    for (let count = 2; !isFree(name); count++) name = `${wanted}${count}`;
    this.declared.push(name);
    return name;
  }

  /** Renames the body's variables: those that land beside the use's own, and those that would hide a name in an argument. */
  renameLocals(copier: Copier, call: ts.Node, handled: ts.Node[]): void {
    const { node, body, references } = this.#callee;
    const given = new Set(freeNames([call]).map(({ name }) => name));
    const seen = new Set<Binding>();
    for (const name of descendantsOf(node) as ts.Identifier[]) {
      if (name.kind !== SyntaxKind.Identifier || nameOf(name.parent) !== name || handled.includes(name.parent))
        continue;
      const binding = bindingAt(
        name,
        name.text,
        name.parent.kind === SyntaxKind.TypeAliasDeclaration ? 'type' : 'value',
      );
      if (!binding?.declarations.includes(name.parent) || name.parent === node || seen.has(binding)) continue;
      seen.add(binding);
      const isOuter = bindingAt(body, name.text, 'any')?.declarations[0] === binding.declarations[0];
      if (!isOuter && !given.has(name.text)) continue;
      const fresh = this.declare(name.text, isOuter);
      const uses = references.filter((it) => it.binding?.declarations[0] === binding.declarations[0]);
      const places = [...binding.declarations.flatMap((it) => nameOf(it) ?? []), ...uses.map((it) => it.node)];
      if (fresh !== name.text) for (const place of places) copier.swaps.set(place, word(fresh));
    }
  }
}

/** Of the identifiers that were copied, those that mean something outside the declaration. */
export function outerReferences(names: ts.Node[], declaration: ts.Node): Reference[] {
  return referencesIn([...new Set(names)]).filter(
    ({ binding }) => !binding?.declarations.every((it) => isWithin(it, [declaration])),
  );
}

/** The variables at a use that hide something which the copy needs. */
export function hidersAt(use: Use, references: Reference[]): Binding[] {
  const hiders = references.flatMap(({ node: { text }, meaning, binding }) => {
    const there = bindingAt(use.node, text, meaning);
    if (there?.declarations[0] === binding?.declarations[0]) return [];
    if (there && !there.isTopLevel) return [there];
    if (binding?.isTopLevel && use.file !== use.home) return [];
    throw new Obstacle(
      there ? `"${text}" means something else here; rename it first` : `"${text}" cannot be seen from here`,
    );
  });
  return [...new Set(hiders)];
}

/** Gives a local variable another name. */
export function renaming({ file, node: place }: Use, binding: Binding): { patches: Patch[]; warning: string } {
  const names = binding.declarations.flatMap((it) => nameOf(it) ?? []);
  const old = names[0]?.getText() ?? '';
  const isVariable = (it: ts.Node): boolean =>
    [SyntaxKind.VariableDeclaration, SyntaxKind.Parameter, SyntaxKind.BindingElement].includes(it.kind) &&
    modifiersOf(it).length === 0;
  const scope = functionAround(binding.declarations[0] ?? place);
  const uses = referencesIn([scope]).filter((it) => it.binding?.declarations[0] === binding.declarations[0]);
  const places = [...names, ...uses.map(({ node }) => node)];
  if (!binding.declarations.every(isVariable) || places.some((it) => isInMarkup(file, it)))
    throw new Obstacle(`"${old}" means something else here; rename it first`);
  const fresh = freshName(old, [file.source]);
  return {
    patches: places.map((it) => patchFor(it, word(fresh))),
    warning: `the local "${old}" is renamed to "${fresh}", since it would hide a name that the inlined code uses`,
  };
}
