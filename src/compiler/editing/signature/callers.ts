// Callers that no edit reaches, and whether they would notice the change.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { hasModifier, modifiersOf, nameText } from '../../lower/syntax.ts';
import { Bindings } from '../bindings.ts';
import { type Family, familyOf, type ImportGraph } from '../family.ts';
import { roleOf } from '../roles.ts';
import { isWithin } from '../scope/free-names.ts';
import { problemOf, type Site, Sites } from '../sites.ts';
import { problemAt } from '../state.ts';
import { untypedUses } from '../unproved.ts';
import { decoratorNames, isBesideDependencies, isInjected } from './constructors.ts';
import { contextOf, expressionOf } from './contexts.ts';
import { isCounted } from './indirect.ts';
import { addedIn, onlyDropsLast, type Order, parametersOf, type Signature } from './order.ts';
import { droppedParameters } from './parameters.ts';
import type { Subject } from './subject.ts';

/** Express, test runners and plugin hosts count a function's parameters to see whether it takes one of these. */
const CALLBACK = /^_*(?:done|cb|callback)$/;
const ERROR_HANDLER = /^_*e(?:rr(?:or)?)?,[^,]+,[^,]+,[^,]+$/;

/** Whether a caller that goes on passing the old arguments gets what it got. */
export function suitsOldCallers({ signature }: Subject, order: Order): boolean {
  if (!onlyDropsLast(order)) return false;
  const names = parametersOf(signature).map(({ name }) => nameText(name) ?? '_');
  return !ERROR_HANDLER.test(names.join()) && !names.slice(order.slots.length).some((it) => CALLBACK.test(it));
}

/** A framework fills such parameters by what each one asks for. */
function isFilledByFramework(signature: Signature): boolean {
  const parameters = parametersOf(signature);
  return isInjected(signature) || (parameters.length > 0 && parameters.every((it) => decoratorNames(it).length > 0));
}

export function followsByItself({ signature }: Subject, order: Order): boolean {
  return addedIn(order).length === 0 && isFilledByFramework(signature);
}

export function unchangeableCallers(subject: Subject, order: Order): Problem[] {
  const { trace } = subject;
  if (followsByItself(subject, order))
    return trace.escapes.flatMap(([node, problem]) => (isBesideDependencies(node) ? problem : []));
  if (suitsOldCallers(subject, order)) {
    return trace.escapes
      .filter(([node, { file }]) => isCounted(trace.state.file(file), node))
      .map(([, problem]) => ({ ...problem, message: `${problem.message}, which counts its parameters` }));
  }
  const filled = [...trace.signatures].filter(([it]) => isFilledByFramework(it) && addedIn(order).length > 0);
  return [
    ...trace.escapes.map(([, problem]) => problem),
    ...filled.map(([it, file]) =>
      problemAt(file, it, 'a framework fills these parameters, and would not pass the new value'),
    ),
    ...trace.families.flatMap(({ foreign }) =>
      foreign.map((site) => problemOf(site, `"${site.name}" is also declared outside the project`)),
    ),
  ];
}

/** A decorator may call what it is on, or look at its arguments. */
export function decorated({ trace }: Subject): Problem[] {
  return [...trace.signatures].flatMap(([signature, file]) => {
    const owners =
      signature.kind === SyntaxKind.Constructor || signature.parent.kind === SyntaxKind.PropertyDeclaration
        ? [signature.parent]
        : [signature];
    return owners
      .flatMap(decoratorNames)
      .map((name) => problemAt(file, signature, `@${name} may depend on its parameters`));
  });
}

/** Without the namesakes that are only tested or have a property read, which no list of parameters affects. */
export function withPossibleCalls(family: Family): Family {
  const mayCall = (site: Site): boolean =>
    roleOf(site) !== 'access' || contextOf(site.file, expressionOf(site.node)).is !== 'harmless';
  return { ...family, strangers: family.strangers.filter(mayCall) };
}

/** Parameter properties are set in the order of the list, which `JSON.stringify` and `Object.keys` show. */
export function reorderedKeys({ file, signature }: Subject, { slots }: Order): Problem[] {
  if (signature.kind !== SyntaxKind.Constructor || isInjected(signature)) return [];
  const parameters = parametersOf(signature);
  const properties = slots
    .filter((it) => typeof it === 'number')
    .filter((it) => modifiersOf(parameters[it] as ts.Node).some(({ kind }) => kind !== SyntaxKind.Decorator));
  const isInOrder = properties.every((it, index) => it >= (properties[index - 1] ?? 0));
  return isInOrder ? [] : [problemAt(file, signature, 'the keys of its instances come in the new order too')];
}

/** A parameter property takes its property along. */
export function lostProperties(
  { trace }: Subject,
  order: Order,
  gone: ts.Node[],
  imports: ImportGraph,
): { uses: Problem[]; doubts: Problem[] } {
  const found = [...trace.signatures].flatMap(([signature, file]) =>
    droppedParameters(signature, order).flatMap((parameter) => {
      const sites = new Sites(trace.state, [nameText(parameter.name) ?? 'constructor']);
      const [site] = sites.at(file.path, parameter.name);
      if (!site || roleOf(site) !== 'member') return [];
      return {
        site,
        family: familyOf(new Bindings(sites), site, imports),
        isPrivate: hasModifier(parameter, SyntaxKind.PrivateKeyword),
      };
    }),
  );
  return {
    uses: found
      .flatMap(({ family }) => family.sites)
      .filter((site) => !site.inComment && !isWithin(site.node, gone))
      .map((site) => problemOf(site, `uses ${site.name}, which would be dropped`)),
    doubts: found.flatMap(({ site, family, isPrivate }) =>
      isPrivate
        ? untypedUses(
            family,
            family.strangers.filter(({ file }) => file === site.file),
          )
        : [problemOf(site, `the property "${site.name}" would go too, and a template or a serialiser may read it`)],
    ),
  };
}
