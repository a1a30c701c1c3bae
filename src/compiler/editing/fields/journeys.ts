// Follows the objects that have a field to where they leave the program, or lose their type.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SignatureKind, type Type, TypeFlags } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import type { SymbolId } from '../../../model/symbols.ts';
import { calleeText, nameText, unwrap } from '../../lower/syntax.ts';
import { type FunctionNode, isAssignment, isFunctionNode, memberName } from '../../symbols/syntax.ts';
import { oneLine, shorten, withWrappers } from '../../symbols/syntax.ts';
import { isParameterProperty } from '../../symbols/fields.ts';
import { symbolTableOf } from '../../symbols/table.ts';
import type { Family, ImportGraph } from '../family.ts';
import { supertypeMembers } from '../relatives.ts';
import { roleOf } from '../roles.ts';
import { ancestorsOf, descendantsOf, holderOf, nameOf } from '../sites.ts';
import { type LiveFile, problemAt } from '../state.ts';
import { baseClassesOf, ownersOf, setterIn, thisIn } from './carriers.ts';
import { callsGiving, collectionFilledBy, isLoose, itemsOf, namesOfKeeper, readersOf } from './keepers.ts';
import { givesTypedProps } from './props.ts';
import { shapesOf } from './shapes.ts';
import { assertionAround, type Transfer, transfersIn } from './transfers.ts';
import { COPIES, HOLDS, KEEPS_IN_MEMORY, PAYLOAD, SENDS, SERIALISES, TAKES_VALUES, VISITS_ITEMS } from './words.ts';

/** By the id of a function: the route, job or message that it handles. */
export type Handlers = ReadonlyMap<SymbolId, string>;

const STANDARD = /(?:^|\/)lib\.(?:es|decorators)[\w.]*\.d\.ts$/;
const STANDARD_READERS = /^(?:JSON\.stringify|Object\.(?:keys|entries|getOwnProperty\w+)|Reflect\.ownKeys)$/;
const PASSES_ON = new Set([
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.ShorthandPropertyAssignment,
  SyntaxKind.SpreadAssignment,
  SyntaxKind.SpreadElement,
  SyntaxKind.AwaitExpression,
  SyntaxKind.ConditionalExpression,
]);

export function holds({ bindings, name, has }: Family, { project }: LiveFile, type: Type | undefined): boolean {
  return shapesOf(bindings, name, project).keysWithin(type).some(has);
}

export function holdsAsData(family: Family, file: LiveFile, type: Type | undefined): boolean {
  const shapes = shapesOf(family.bindings, family.name, file.project);
  return type !== undefined && holds(family, file, type) && shapes.keysInData(type).some(family.has);
}

export function lastName({ expression }: ts.CallExpression): string {
  return memberName(unwrap(expression)) ?? nameText(unwrap(expression)) ?? '';
}

export function isStandard(path: string | undefined): boolean {
  return path !== undefined && STANDARD.test(path);
}

export function labelOf(handlers: Handlers, { source, path }: LiveFile, fn: ts.Node): string | undefined {
  const table = symbolTableOf(source, path);
  return handlers.get(table.entries[table.indexOf(fn) ?? -1]?.id ?? '');
}

/** Where the field is in the value that is being followed. Only a serialiser looks inside objects with methods. */
enum Nearness {
  Own,
  InData,
  Deep,
}

export class Journeys {
  readonly exits: Problem[] = [];
  /** Those of the exits where code with no types gets the object itself, and may call its functions by name. */
  readonly unknownCallees: Problem[] = [];
  /** The files in which such an object is given to something. */
  readonly visited = new Set<LiveFile>();
  /** Some code holds such an object under a type that does not name the field. */
  isLost = false;
  readonly #family: Family;
  readonly #handlers: Handlers;
  readonly #imports: ImportGraph;
  /** By variable: the nearest that the field has been in what it was followed with. */
  readonly #followed = new Map<ts.Node, Nearness>();
  #nearness = Nearness.Own;
  /** The value that is being followed may be a collection with the object in it. */
  #isKept = false;
  readonly #keepers = new Set<ts.Node>();
  readonly #kept = new Set<ts.Node>();
  readonly #enum: ts.EnumMember | undefined;

  constructor(family: Family, files: LiveFile[], imports: ImportGraph, handlers: Handlers) {
    this.#imports = imports;
    this.#family = family;
    this.#handlers = handlers;
    this.#enum = family.sites.map(holderOf).find((it): it is ts.EnumMember => it.kind === SyntaxKind.EnumMember);
    for (const file of files) for (const transfer of transfersIn(file)) this.#start(file, transfer);
    this.#nearness = Nearness.Own;
    for (const file of files) for (const transfer of transfersIn(file)) this.#intoVisitor(file, transfer);
    for (const { file, node } of baseClassesOf(family)) {
      for (const value of thisIn(node)) this.#follow(file, value, true);
      const setter = setterIn(node, family.name);
      if (setter) this.#exit(file, setter, 'inherits this setter, which runs when it is set');
    }
  }

  /** `crates.map(save)` gives each item to a function that is written elsewhere. */
  #intoVisitor(file: LiveFile, { value, type }: Transfer): void {
    const call = value.parent as ts.CallExpression;
    if (call.kind !== SyntaxKind.CallExpression || isFunctionNode(value)) return;
    const { checker } = file.project;
    if (!VISITS_ITEMS.test(memberName(call.expression) ?? '')) return;
    const list = (call.expression as ts.PropertyAccessExpression).expression;
    if (!holdsAsData(this.#family, file, checker.getTypeAtLocation(list))) return;
    if (STANDARD_READERS.test(oneLine(value)))
      return this.#exit(file, value, `is passed to ${oneLine(value)}, and may be stored or sent`);
    const { state } = this.#family.bindings.sites;
    const declaration = checker.getSignaturesOfType(type, SignatureKind.Call)[0]?.declaration;
    const path = declaration && state.pathOf(declaration.path);
    if (path === undefined) return;
    const home = state.file(path);
    this.#intoOwn(home, declaration?.resolve(home.project) as FunctionNode | undefined, 0);
  }

  /** `Object.assign` copies by name, into such an object or out of it. */
  #intoAssign(file: LiveFile, call: ts.CallExpression, value: ts.Node, index: number): void {
    const [target, ...sources] = call.arguments;
    const typeOf = (node: ts.Node): Type => file.project.checker.getTypeAtLocation(node);
    if (!target || this.#enum) return;
    if (index === 0 && this.#nearness === Nearness.Own && sources.some((it) => isLoose(file, typeOf(it))))
      this.#exit(file, value, 'is filled by Object.assign from an object of no known type');
    if (index > 0 && !holds(this.#family, file, typeOf(target)))
      for (const name of namesOfKeeper(target)) this.#throughKeeper(file, name);
  }

  #start(file: LiveFile, transfer: Transfer): void {
    if (!holds(this.#family, file, transfer.type)) return;
    const { bindings, name, has } = this.#family;
    const isOwn = bindings.propertyOf(file.project.checker, transfer.type, name).some(has);
    this.#nearness = isOwn
      ? Nearness.Own
      : holdsAsData(this.#family, file, transfer.type)
        ? Nearness.InData
        : Nearness.Deep;
    if (this.#nearness === Nearness.Deep) return this.#startDeep(file, withWrappers(transfer.value));
    const outer = withWrappers(transfer.value);
    // An object that is written in the call which takes it leaves nothing behind in this file.
    const isArgument =
      outer.kind === SyntaxKind.ObjectLiteralExpression && outer.parent.kind === SyntaxKind.CallExpression;
    if (!isArgument) this.visited.add(file);
    if (!this.#follow(file, outer, false)) {
      const isTyped = transfer.slots().every((slot) => holds(this.#family, file, slot) || !isLoose(file, slot));
      if (!isTyped && outer.parent.kind === SyntaxKind.VariableDeclaration) this.#throughVariable(file, outer.parent);
      this.isLost ||= !isTyped || outer.parent.kind === SyntaxKind.ThrowStatement;
    } else if (outer !== transfer.value) {
      this.isLost ||= !holds(this.#family, file, file.project.checker.getTypeAtLocation(outer));
    }
  }

  #startDeep(file: LiveFile, value: ts.Node): void {
    const { isLost } = this;
    this.#follow(file, value, false);
    this.isLost = isLost;
  }

  /** Says whether the place was one that it knows. Where the type is `unseen`, variables have to be followed too. */
  #follow(file: LiveFile, value: ts.Node, unseen: boolean): boolean {
    const { parent } = value;
    const call = parent.kind === SyntaxKind.SpreadElement ? parent.parent : parent;
    if (call.kind === SyntaxKind.CallExpression || call.kind === SyntaxKind.NewExpression) {
      const index = (call as ts.NewExpression).arguments?.findIndex((it) => it === value || it === parent) ?? -1;
      if (index >= 0) this.#intoCall(file, call as ts.CallExpression, value, index);
      if (index >= 0 && unseen && COPIES.test(calleeText((call as ts.CallExpression).expression)))
        this.#follow(file, withWrappers(call), true);
      return true;
    }
    if (parent.kind === SyntaxKind.ReturnStatement || parent.kind === SyntaxKind.ArrowFunction) {
      const fn = ancestorsOf(value).find(isFunctionNode);
      const label = fn && labelOf(this.#handlers, file, fn);
      const isDecorated =
        fn?.kind === SyntaxKind.MethodDeclaration && /^@(?!action|computed|[bB]ound|autobind)/.test(fn.getText());
      if (label !== undefined) this.#exit(file, value, `is the answer to ${label}`);
      else if (isDecorated) this.#exit(file, value, 'is returned by a decorated method, and may be sent');
      else if (this.#isKept || (unseen && this.#nearness !== Nearness.Deep && !this.#enum))
        this.#followKept(callsGiving(this.#family.bindings.sites, file, value));
      return false;
    }
    if (isAssignment(parent) && parent.right === value && this.#isPayload(file, parent.left))
      this.#exit(file, value, `is put in ${shorten(oneLine(parent.left), 40)}, and may be sent or stored`);
    else if (isAssignment(parent) && parent.right === value) this.#intoKeeper(file, parent.left, value);
    if (!unseen) return false;
    if (this.#isKept) {
      const { values, variables } = itemsOf(value);
      for (const item of values) this.#follow(file, withWrappers(item), true);
      for (const variable of variables) this.#throughVariable(file, variable);
    }
    if (PASSES_ON.has(parent.kind)) return this.#follow(file, withWrappers(parent), true);
    if (parent.kind === SyntaxKind.VariableDeclaration) this.#throughVariable(file, parent);
    if (this.#nearness !== Nearness.Own) return false;
    const isKeyed =
      parent.kind === SyntaxKind.ElementAccessExpression && memberName(parent) === undefined && mayBeText(file, parent);
    if ((isKeyed || parent.kind === SyntaxKind.ForInStatement) && (parent as ts.ForInStatement).expression === value)
      this.#exit(file, value, 'is read by computed keys');
    return false;
  }

  /** A keeper whose type names the field is a start of its own. */
  #intoKeeper(file: LiveFile, keeper: ts.Node, value: ts.Node): void {
    if (this.#nearness === Nearness.Deep || this.#enum || this.#isExpected(file, value)) return;
    for (const name of namesOfKeeper(keeper)) this.#throughKeeper(file, name);
  }

  #throughKeeper(file: LiveFile, name: ts.Node): void {
    if (this.#keepers.has(name) || this.#nearness === Nearness.Deep) return;
    this.#keepers.add(name);
    this.#followKept(readersOf(this.#family.bindings.sites, file, name));
    // What is known about the keeper's own readers says nothing of the code that only has its owner.
    const { isLost } = this;
    this.#followKept(ownersOf(this.#family, this.#imports, file, name));
    this.isLost = isLost;
  }

  #followKept(places: { file: LiveFile; node: ts.Node }[]): void {
    const [nearness, isKept] = [this.#nearness, this.#isKept];
    [this.#nearness, this.#isKept] = [Nearness.InData, true];
    for (const { file, node } of places) {
      if (this.#kept.has(node)) continue;
      this.#kept.add(node);
      this.#follow(file, node, true);
    }
    [this.#nearness, this.#isKept] = [nearness, isKept];
  }

  #isPayload({ project: { checker } }: LiveFile, target: ts.Node): boolean {
    const { state } = this.#family.bindings.sites;
    for (
      let at = unwrap(target);
      memberName(at) !== undefined;
      at = unwrap((at as ts.PropertyAccessExpression).expression)
    ) {
      if (
        !PAYLOAD.test(memberName(at) ?? '') ||
        (at as ts.PropertyAccessExpression).expression.kind === SyntaxKind.ThisKeyword
      )
        continue;
      const declarations = checker.getSymbolAtLocation(at)?.declarations ?? [];
      if (at !== unwrap(target) || !declarations.some(({ path }) => state.pathOf(path) !== undefined))
        return at === unwrap(target) || memberName(at) === 'session';
    }
    return false;
  }

  #intoCall(file: LiveFile, call: ts.CallExpression, value: ts.Node, index: number): void {
    const { checker } = file.project;
    const [name, callee] = [lastName(call), calleeText(call.expression)];
    const assertion = assertionAround(value);
    if (assertion && /^(?:expect|assert|t\.|to|should)|[eE]qual$/.test(callee)) {
      if (/snapshot/i.test(lastName(assertion.call))) this.#exit(file, value, 'is compared with a snapshot');
      return;
    }
    const { state } = this.#family.bindings.sites;
    if (givesTypedProps(state, file, value, (where, type) => holds(this.#family, where, type))) return;
    const declaration = checker.getResolvedSignature(call).declaration;
    const path = declaration && state.pathOf(declaration.path);
    const leaves = (): void => {
      const looksInside =
        SERIALISES.test(name) || (this.#nearness === Nearness.InData && !callee.startsWith('Object.'));
      // Much else may be in a keeper, so only what is known to store or send counts there.
      if (this.#isKept && !SERIALISES.test(name) && !SENDS.test(name)) return;
      if (looksInside || this.#nearness === Nearness.Own)
        this.#exit(file, value, `is passed to ${callee}, and may be stored or sent`);
      if (!declaration && this.#nearness === Nearness.Own)
        this.unknownCallees.push(
          problemAt(file, value, `its object is passed to ${callee}, which may call it by name`),
        );
    };
    if (callee === 'Object.assign') this.#intoAssign(file, call, value, index);
    const collection = path === undefined && call.kind === SyntaxKind.CallExpression && collectionFilledBy(call);
    if (collection) this.#intoKeeper(file, collection, value);
    if (path !== undefined) {
      const home = state.file(path);
      const fn = declaration?.resolve(home.project) as FunctionNode | undefined;
      if (!this.#intoOwn(home, fn, index) && SENDS.test(name)) leaves();
    } else if (this.#enum) {
      const hasText = typeof checker.getConstantValue(this.#enum) === 'string';
      if (!(hasText && TAKES_VALUES.test(name)) && !/^(?:console\.|Object\.freeze)/.test(callee)) leaves();
    } else if (isStandard(declaration?.path)) {
      if (STANDARD_READERS.test(callee)) leaves();
      else if (!/^Object\.|^Array\./.test(callee)) this.isLost ||= !this.#isExpected(file, value);
    } else if (KEEPS_IN_MEMORY.test(name) || callee.startsWith('console.') || (!declaration && HOLDS.test(name))) {
      this.isLost ||= !declaration && !callee.startsWith('console.');
    } else if (SENDS.test(name) || !this.#isExpected(file, value) || this.#isSchema(file, value)) leaves();
  }

  /** A library that is given keys which no type declares, as in `z.object({ kilos })`, takes names from them. */
  #isSchema({ project: { checker } }: LiveFile, value: ts.Node): boolean {
    const { bindings, name } = this.#family;
    const isKey = (key: string): boolean => {
      const site = bindings.sites.withKey(key);
      return site !== undefined && roleOf(site) === 'key' && supertypeMembers(bindings, site).every((it) => it === key);
    };
    return bindings.propertyOf(checker, checker.getTypeAtLocation(value), name).some(isKey);
  }

  #isExpected(file: LiveFile, value: ts.Node): boolean {
    return holds(this.#family, file, file.project.checker.getContextualType(value as ts.Expression));
  }

  /** Says whether the code that gets the object is in sight. */
  #intoOwn(file: LiveFile, fn: FunctionNode | undefined, index: number): boolean {
    const parameters = [...(fn?.parameters ?? [])].filter((it) => nameText(it.name) !== 'this');
    const parameter = parameters[index] ?? parameters.at(-1);
    if (!parameter) return true;
    const type = file.project.checker.getTypeAtLocation(parameter);
    if (holds(this.#family, file, type)) return true;
    const isGeneric = (type.flags & TypeFlags.TypeParameter) !== 0;
    this.isLost ||= !isGeneric && isLoose(file, type);
    if (!fn?.body) return false;
    this.#throughVariable(file, parameter);
    if (isParameterProperty(parameter)) this.#throughKeeper(file, parameter.name);
    return true;
  }

  /** By name, so an inner namesake is followed too. */
  #throughVariable(file: LiveFile, declaration: ts.Node): void {
    const name = nameText(nameOf(declaration));
    const scope = ancestorsOf(declaration).find(isFunctionNode) ?? file.source;
    if (name === undefined || (this.#followed.get(declaration) ?? Infinity) <= this.#nearness) return;
    this.#followed.set(declaration, this.#nearness);
    if (this.#nearness !== Nearness.Deep) this.visited.add(file);
    for (const node of descendantsOf(scope)) {
      const isOwnName = nameOf(node.parent) === node && node.parent.kind !== SyntaxKind.ShorthandPropertyAssignment;
      const isArgument = node.parent.kind === SyntaxKind.CallExpression;
      if (node.kind === SyntaxKind.Identifier && nameText(node) === name && (!isOwnName || isArgument))
        this.#follow(file, withWrappers(node), true);
    }
  }

  #exit(file: LiveFile, value: ts.Node, what: string): void {
    this.exits.push(problemAt(file, value, `an object with "${this.#family.name}" ${what}`));
  }
}

function mayBeText({ project: { checker } }: LiveFile, access: ts.Node): boolean {
  const key = (access as ts.ElementAccessExpression).argumentExpression;
  const isSymbol = oneLine(key).startsWith('Symbol.');
  return !isSymbol && !(checker.getTypeAtLocation(key).flags & (TypeFlags.NumberLike | TypeFlags.ESSymbolLike));
}
