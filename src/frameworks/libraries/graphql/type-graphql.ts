// Checked against the source of type-graphql 1.1.1.
// Recognised: `@Authorized` and `authChecker`, middleware, `topics`.
// Not recognised: generated resolvers that are absent.
import type { FlowReader, Value } from '../../../flow/api.ts';
import { DecoratedClass } from '../../engine/decorated-class.ts';
import type { Applied } from '../../engine/decorated-class.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { markOf } from '../../families/access/combining.ts';
import { fieldsOfClass } from '../../families/graphql/classes.ts';
import { handResolverData, injectContext } from '../../families/graphql/context.ts';
import { fieldRow, FIELDS, graphqlStep, HELD, LAYERS, Phase } from '../../families/graphql/rows.ts';
import { argumentsOf, holdingsOf, optionOf } from '../../families/graphql/values.ts';
import type { Step } from '../../families/routing/router-rows.ts';
import { withRuns } from '../../families/routing/steps.ts';
import { NAME } from './names.ts';

const FROM = '<type-graphql>';
const BUILD = `${FROM}.{buildSchema,buildSchemaSync,buildTypeDefsAndResolvers*}`;
const MIDDLEWARE = `${FROM}.{UseMiddleware,create*Decorator}`;

export function prepareTypeGraphql(feedback: Feedback): void {
  const { flow } = feedback;
  injectContext(feedback, NAME, `${FROM}.Ctx`);
  feedback.onCall(NAME, [MIDDLEWARE, BUILD], (_, call) =>
    flow.whenSettled(() => {
      const given = argumentsOf(flow.read, call);
      const options = ['authChecker', 'globalMiddlewares'].flatMap((name) => optionOf(flow.read, given, name));
      for (const value of flow.read.elements([...given, ...options])) handResolverData(flow, codeOf(flow.read, value));
    }),
  );
}

export function scanTypeGraphql(file: FileScan): void {
  if (!file.project.modelledPackages.has('type-graphql')) return;
  for (const owner of file.classes) scanClass(file, new DecoratedClass(file, NAME, owner));
  for (const match of file.calls(NAME, BUILD)) {
    const holds = holdingsOf(file, file.read.values(match, 'arg0.resolvers'));
    const everywhere = (source: string, phase: Phase, protocol: string): [{ type: '*'; name: '*'; steps: Step[] }] => [
      {
        type: '*',
        name: '*',
        steps: file.read.values(match, source).map((it) => stepFor(file, it, match, phase, protocol)),
      },
    ];
    file.emit(HELD, holds);
    file.emit(LAYERS, { holds, rules: everywhere('arg0.authChecker', Phase.Guard, 'checker'), needsMark: true });
    file.emit(LAYERS, { holds, rules: everywhere('arg0.globalMiddlewares', Phase.Global, 'decorator') });
  }
}

function scanClass(file: FileScan, decorated: DecoratedClass): void {
  const { owner } = decorated;
  const fields = fieldsOfClass(file, decorated, FROM, 'type-graphql/resolvers');
  if (fields.length > 0) for (const { id } of [owner, owner.construct.fn]) file.keep(id);
  // A base class serves its fields through those that extend it.
  if (file.flow.family(owner).length > 1 && owner.fact.abstract) return;
  for (const field of fields) {
    const around = (path: string): Applied[] =>
      [decorated.onClass(path), decorated.onMember(field.member, path)].flatMap((list) =>
        list.toSorted((a, b) => a.line - b.line),
      );
    const marks = around(`${FROM}.Authorized`)
      .slice(-1)
      .map((mark): Step => {
        const { call } = mark;
        const step = graphqlStep(file, call.result ? [call.result] : [], undefined, Phase.Guard, 'mark');
        return withRuns(step, { notes: [markOf(file, mark)] });
      });
    const own = around(MIDDLEWARE).flatMap((match) =>
      argumentsOf(file.flow, match.call).map((value) =>
        stepFor(file, value, match, Phase.Own, /Param|Arg/.test(match.member ?? '') ? 'parameter' : 'decorator'),
      ),
    );
    file.emit(FIELDS, fieldRow(file, { ...field, steps: [...marks, ...own] }));
  }
}

function stepFor(file: FileScan, value: Value, { call }: Pick<Applied, 'call'>, phase: Phase, protocol: string): Step {
  const step = graphqlStep(file, codeOf(file.flow, value), call.site, phase, protocol);
  if (value.kind === 'class' && step.handler) {
    file.keep(value.construct.fn.id);
    file.pin(step.handler.symbol, 'TypeGraphQL calls it by name');
  }
  return value.kind === 'class' ? { ...withRuns(step, { self: file.idOf(value) }), name: value.name } : step;
}

/** A middleware or a checker is a function, or a class with one of these methods. */
function codeOf(flow: FlowReader, value: Value): readonly Value[] {
  return value.kind === 'class' ? ['use', 'check'].flatMap((name) => flow.field(value.prototype, name)) : [value];
}
