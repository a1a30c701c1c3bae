// Nest's injector, as flow: providers are bound to tokens, and constructors and properties ask for tokens.
import { isArray } from '../../../flow/api.ts';
import type { Cell, ClassValue, Closure, Holder } from '../../../flow/api.ts';
import { Declare, OP, SUBJECT } from '../../../model/fact-fields.ts';
import { levelOf, Op, slotOf } from '../../../model/flow-facts.ts';
import type { FlowRule } from '../../../model/rules.ts';
import { decoratorsOf } from '../../engine/decorators.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FlowPoint } from '../../engine/flows.ts';
import { parseSource } from '../../engine/source-syntax.ts';
import { providerRows } from '../../families/injection/providers.ts';
import { NAME, NEST, nestExport } from './values.ts';

/** They take a module's metadata, whose `imports` may hold dynamic modules. */
const MODULES = [`${NEST}.Module`, `${NEST}.NestFactory.*`];
const PROVIDERS = 'arg0.imports*.providers';
const CONSTRUCTED = `${NEST}.{Injectable,Controller,WebSocketGateway,Processor,Resolver,CommandHandler,QueryHandler,EventsHandler}`;

export const INJECTION: FlowRule[] = [
  ...providerRows(MODULES, PROVIDERS),
  { call: `${NEST}.Inject`, from: 'slot(token, arg0|decoratedType)', to: 'decorated' },
  { call: '$container.{get,resolve}', from: 'slot(token, arg0)', to: 'result' },
  { call: `${NEST}.forwardRef`, from: 'arg0()', to: 'result' },
  { call: `${NEST}.{applyDecorators,mixin}`, from: 'arg0..', to: 'result' },
  { call: `${NEST}.registerAs`, from: 'arg1()', to: 'slot(token, result.KEY)' },
  // These know the queue's name, so they stand for the queue.
  { call: `${NEST}.InjectQueue`, from: 'result', to: 'decorated' },
  { call: `${NEST}.getQueueToken`, from: 'result', to: 'slot(token, result)' },
];

/** What goes by position, which rows cannot say: the parameters of factories and of constructors. */
export function followParameters(feedback: Feedback): void {
  const { flow, flows } = feedback;
  feedback.onCall(NAME, MODULES, (call, record, hit) => {
    const at = { library: NAME, call, record, hit };
    flows.each(at, parseSource(PROVIDERS) ?? [], (provider) => {
      if (provider.kind !== 'object') return;
      flow.watch(flow.field(provider, 'useFactory'), (factory) =>
        flow.watch(flow.field(provider, 'inject'), (list) => {
          if (factory.kind === 'closure' && isArray(list)) supplyFactory(feedback, at, factory, list);
        }),
      );
    });
  });
  // No module provides the request, so its token stands for it.
  feedback.onDecorator(NAME, `${NEST}.Inject`, (at) =>
    flow.watch(at.record.args.cells[0], (token) => {
      if (nestExport(token) === 'REQUEST')
        flows.write(at, { start: { kind: 'decorated' }, steps: [] }, flow.constant(token));
    }),
  );
  feedback.onDecorator(NAME, CONSTRUCTED, ({ applied, hit }) => {
    const [owner] = applied && !flow.inTests ? flow.read.variable(applied.frame, applied.target.class) : [];
    if (owner?.kind !== 'class') return;
    flow.whenLaidOut(() => {
      supplyByType(feedback, owner);
      if (hit.member === 'Injectable' || flow.read.lineage(owner).length === 1) return;
      // So that an inherited handler has a frame for this class alone.
      for (const method of flow.read.methods(owner).values())
        flow.callFromOutside(method, { receiver: flow.instance(owner) });
    });
  });
}

function supplyFactory({ flow, flows }: Feedback, at: FlowPoint, factory: Closure, list: Holder): void {
  const ask = (tokens: Cell): Cell => {
    const found = flow.cell();
    flow.watch(tokens, (token) => flow.connect(flows.ask(at, 'token', token), found));
    return found;
  };
  const { parameters, rest } = factory.fn.traits;
  if (rest && parameters === 1) flow.supply(factory, 0, flow.cell(flow.list(ask(flow.elements(list)))));
  for (let position = 0; position < (rest ? 0 : parameters); position++)
    flow.supply(factory, position, ask(flow.field(list, String(position))));
}

/** A parameter that no decorator gives a value asks for its declared class. */
function supplyByType({ flow, flows }: Feedback, owner: ClassValue): void {
  // What a base class is given is up to its subclasses.
  if (flow.read.family(owner).length > 1) return;
  const { fn, environment } = owner.construct;
  const explicit = decoratorsOf(flow.read, owner).flatMap(({ call, target }) =>
    target.member === undefined && nestExport(flow.read.callees(call)[0])?.startsWith('Inject') ? target.parameter : [],
  );
  for (const fact of fn.facts.facts) {
    if (fact[OP] !== Op.Declare) continue;
    const [variable, type] = [fact[SUBJECT], fact[Declare.type]];
    const isOuterType = levelOf(variable) === fn.facts.level && levelOf(type) < fn.facts.level;
    const position = isOuterType ? fn.parameterAt(slotOf(variable)) : -1;
    if (position < 0 || explicit.includes(position)) continue;
    flow.watch(flow.variable(environment, type), (token) => {
      if (token.kind === 'class') flow.supply(owner.construct, position, flows.slot(NAME, 'token', token));
    });
  }
}
