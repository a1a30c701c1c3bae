// graphql-middleware 6.1.35 puts functions around a schema's resolvers, and graphql-shield 7.6.5 makes one from rules.
// Recognised: rules and middleware as steps of the fields that they cover.
import type { LibraryCall, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { CONTEXT_POSITION, handContext } from '../../families/graphql/context.ts';
import { graphqlStep, LAYERS, Phase } from '../../families/graphql/rows.ts';
import type { LayerRow } from '../../families/graphql/rows.ts';
import { argumentsOf, entriesOf, holdingsOf, optionOf } from '../../families/graphql/values.ts';
import type { Step } from '../../families/routing/router-rows.ts';
import { NAME } from './names.ts';

export const APPLY_MIDDLEWARE = '<graphql-middleware>.applyMiddleware*';
const SHIELD = '<graphql-shield>';

type StepsOf = (values: readonly Value[]) => Step[];

export function prepareMiddleware(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onCall(NAME, `${SHIELD}.rule()`, ({ args }) =>
    flow.whenSettled(() => handContext(flow, flow.read.values(args.cells[0]))),
  );
  feedback.onCall(NAME, APPLY_MIDDLEWARE, (_, call) =>
    flow.whenSettled(() => {
      const own = argumentsOf(flow.read, call).filter(({ kind }) => kind !== 'library');
      const below = (value: Value): Value[] => entriesOf(flow.read, value).flatMap(([, values]) => values);
      const functions = [...own, ...own.flatMap(below), ...own.flatMap(below).flatMap(below)];
      // A middleware takes the next resolver first.
      handContext(flow, functions, CONTEXT_POSITION + 1);
    }),
  );
}

export function scanMiddleware(file: FileScan): void {
  for (const match of file.calls(NAME, APPLY_MIDDLEWARE))
    addLayers(file, file.read.values(match, 'arg1..'), holdingsOf(file, file.read.values(match, 'arg0')), match.call);
}

/** `holds` are the ids of what the schema is built from. */
export function addLayers(file: FileScan, middleware: Value[], holds: string[], call?: LibraryCall): void {
  const { flow } = file;
  const plain: StepsOf = (values) => [graphqlStep(file, values, call?.site, Phase.Middleware, 'middleware')];
  for (const value of middleware) {
    const [shield] = file.matchesAt(makerOf(value), NAME, `${SHIELD}.shield`);
    if (!shield) {
      file.emit(LAYERS, { holds, rules: rulesOf(file, [value], plain) });
      continue;
    }
    const guards: StepsOf = (values) => values.flatMap((rule) => shieldSteps(file, rule, []));
    const fallback = optionOf(flow, file.read.values(shield, 'arg1'), 'fallbackRule');
    const rules = [file.read.values(shield, 'arg0'), fallback].flatMap((tree) => rulesOf(file, tree, guards));
    file.emit(LAYERS, { holds, rules });
  }
}

/** A function stands for all that is below its place in the tree of types and fields. */
function rulesOf(file: FileScan, tree: readonly Value[], stepsOf: StepsOf, path: string[] = []): LayerRow['rules'] {
  const [type = '*', name = '*'] = path;
  const leaves = tree.filter(({ kind }) => kind !== 'object' && kind !== 'string');
  const branches = path.length < 2 ? tree.filter(({ kind }) => kind === 'object') : [];
  return [
    ...(leaves.length > 0 ? [{ type, name, steps: stepsOf(leaves) }] : []),
    ...branches
      .flatMap((branch) => entriesOf(file.flow, branch))
      .flatMap(([key, values]) => rulesOf(file, values, stepsOf, [...path, key])),
  ];
}

/** `and` and `chain` need every rule, so each is a step. Of the rules in `or`, one is enough. */
function shieldSteps(file: FileScan, rule: Value, above: Value[]): Step[] {
  if (rule.kind === 'library' && rule.path.kind === 'member' && rule.path.name === 'allow') return [];
  const call = makerOf(rule);
  const [all] = above.includes(rule) ? [] : file.matchesAt(call, NAME, `${SHIELD}.{and,chain}`);
  if (all) return argumentsOf(file.flow, all.call).flatMap((inner) => shieldSteps(file, inner, [...above, rule]));
  const isPlain = file.matchesAt(call, NAME, `${SHIELD}.rule()`).length > 0;
  return [graphqlStep(file, [rule], isPlain ? call?.site : undefined, Phase.Middleware, 'rule')];
}
