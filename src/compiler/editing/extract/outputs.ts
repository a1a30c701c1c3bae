// What the code declares that other code uses.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { frameworkOf } from '../../../model/extensions.ts';
import { isFunctionLiteral, nameText } from '../../lower/syntax.ts';
import type { Binding } from '../../names/scopes.ts';
import { rootDeclaration } from '../../symbols/declarations.ts';
import { isLoop } from '../../symbols/syntax.ts';
import { bindingAt, isWithin, referencesIn } from '../scope/free-names.ts';
import { around, containerOf, handlersOf } from './control.ts';
import { isBare, isHoisted, type Variable } from './inputs.ts';
import { siblingsOf } from './range.ts';
import type { Region } from './region.ts';

export interface Declared extends Variable {
  keyword: 'const' | 'let' | 'var';
  binding: Binding;
  isUsedOutside: boolean;
  /** A copy of its value would not do, so its declaration has to stay outside the new function. */
  mustStay: boolean;
  /** The code does nothing with it but declare it. */
  isIdle: boolean;
}

const DECLARATIONS = new Set([
  SyntaxKind.VariableDeclaration,
  SyntaxKind.BindingElement,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.EnumDeclaration,
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeAliasDeclaration,
  SyntaxKind.JSTypeAliasDeclaration,
]);

/** The names that the code declares for the block or the function around it. */
export function declaredIn(region: Region): Declared[] {
  const { nodes, first } = region;
  const found = new Map<Binding, Declared>();
  for (const declaration of region.own.filter((it) => DECLARATIONS.has(it.kind))) {
    const name = nameText((declaration as ts.VariableDeclaration).name) ?? '';
    const meanings = [bindingAt(first, name, 'value'), bindingAt(first, name, 'type')];
    const bindings = meanings.filter((it): it is Binding => it?.declarations.includes(declaration) === true);
    const [binding] = bindings;
    if (!binding || found.has(binding)) continue;
    const variable = { name, declaration, uses: region.usesOf(binding, name) };
    const isUsedOutside = variable.uses.some(({ node }) => !isWithin(node, nodes));
    const mustStay = isHoisted(declaration)
      ? mustVarStay(region, variable, binding, isUsedOutside)
      : isUsedOutside && isShared(region, variable);
    const isIdle = isBare(declaration) && !variable.uses.some(({ node }) => isWithin(node, nodes));
    const facts = { binding, isUsedOutside, isIdle, mustStay: mustStay || (isIdle && isUsedOutside) };
    found.set(binding, { ...variable, ...facts, keyword: keywordAtCall(region, variable) });
  }
  return [...found.values()];
}

/** A `let` that only the code assigns is a constant to the caller. A template may assign one unseen. */
function keywordAtCall({ nodes, file }: Region, variable: Variable): Declared['keyword'] {
  const keyword = keywordOf(variable);
  const isAssignedLater = variable.uses.some(({ node, writes }) => writes && !isWithin(node, nodes));
  return keyword === 'let' && !isAssignedLater && !frameworkOf(file.path) ? 'const' : keyword;
}

function keywordOf({ declaration, uses }: Variable): Declared['keyword'] {
  if (isHoisted(declaration)) return 'var';
  const { parent } = rootDeclaration(declaration);
  const isLet = parent.kind === SyntaxKind.VariableDeclarationList && (parent.flags & NodeFlags.Let) !== 0;
  return isLet || uses.some((it) => it.writes) ? 'let' : 'const';
}

/** A `var` outlives its block, keeps its value from one turn of a loop to the next, and may be declared twice. */
function mustVarStay(region: Region, variable: Variable, binding: Binding, isUsedOutside: boolean): boolean {
  const { nodes, first, container } = region;
  const { declaration, uses } = variable;
  if (!binding.declarations.every((it) => isWithin(it, nodes))) return true;
  if (isUsedOutside && (region.jumps.length + handlersOf(first).length > 0 || isShared(region, variable))) return true;
  if (!around(first).some(isLoop)) return false;
  const root = rootDeclaration(declaration) as ts.VariableDeclaration;
  const holder = root.parent.parent;
  const [isSet, reach] = isLoop(holder)
    ? [holder.kind !== SyntaxKind.ForStatement || root.initializer !== undefined, holder]
    : [root.initializer !== undefined && siblingsOf(holder) !== undefined, holder.parent];
  const isFresh = ({ node }: Variable['uses'][number]): boolean =>
    node.pos >= root.end && isWithin(node, [reach]) && containerOf(node) === container;
  return !isSet || !uses.every(isFresh) || (isUsedOutside && !nodes.includes(holder));
}

/** Whether code inside and outside would disagree if each had a variable of its own. */
function isShared(region: Region, variable: Variable): boolean {
  const { nodes, first, container, file } = region;
  const { declaration, uses } = variable;
  const inside = uses.filter(({ node }) => isWithin(node, nodes));
  const outside = uses.filter((it) => !inside.includes(it));
  const captures = inside.filter(({ node }) => containerOf(node) !== container);
  if (captures.some((it) => it.writes) || !region.completes) return true;
  // A template assigns in ways that do not look like it, and Svelte watches the variables at the top of a script.
  const framework = region.top === first ? frameworkOf(file.path) : undefined;
  const isWatched = framework === 'svelte' || (framework === 'vue' && keywordOf(variable) !== 'const');
  const isFunction = declaration.kind === SyntaxKind.FunctionDeclaration;
  if (captures.length > 0 && ((isWatched && !isFunction) || outside.some((it) => it.writes))) return true;
  if (!isHoisted(declaration) && outside.some(({ node }) => !isWithin(node, [first.parent]))) return true;
  const early = runningEarly(region);
  return outside.some(
    ({ node }) => isWithin(node, early) || (node.end <= first.pos && !isWithin(node, [first.parent])),
  );
}

/** The statements beside the code that may run before it has ended: those above it, and the functions that they or it name. */
function runningEarly({ nodes, first }: Region): ts.Node[] {
  const others = (siblingsOf(first) ?? []).filter((it) => !nodes.includes(it));
  const waiting = new Set(others.filter((it) => it.kind === SyntaxKind.FunctionDeclaration || it.end <= first.pos));
  const running = [...waiting].filter((it) => !onlyDefines(it));
  for (const statement of running) waiting.delete(statement);
  const queue = [...nodes, ...running];
  for (const statement of queue) {
    const named = referencesIn([statement]).flatMap((it) => it.binding?.declarations ?? []);
    for (const other of waiting) {
      if (named.some((it) => isWithin(it, [other])) && waiting.delete(other)) queue.push(other);
    }
  }
  return queue.slice(nodes.length);
}

function onlyDefines(statement: ts.Node): boolean {
  if (statement.kind !== SyntaxKind.VariableStatement) return statement.kind === SyntaxKind.FunctionDeclaration;
  const { declarations } = (statement as ts.VariableStatement).declarationList;
  return declarations.every(({ initializer }) => initializer && isFunctionLiteral(initializer));
}

/** The declarations that stay outside and become assignments inside, with every name that they declare. */
export function liftedFrom(region: Region, declared: Declared[]): { lists: ts.Node[]; names: Declared[] } {
  const listsOf = ({ binding }: Declared): ts.Node[] =>
    binding.declarations.filter((it) => isWithin(it, region.nodes)).map((it) => rootDeclaration(it).parent);
  const names = new Set(declared.filter((it) => it.mustStay));
  for (const name of names) {
    for (const other of declared) {
      const isVariable = rootDeclaration(other.declaration).kind === SyntaxKind.VariableDeclaration;
      if (isVariable && listsOf(other).some((it) => listsOf(name).includes(it))) names.add(other);
    }
  }
  return { lists: [...new Set([...names].flatMap(listsOf))], names: declared.filter((it) => names.has(it)) };
}
