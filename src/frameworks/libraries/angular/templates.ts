// Joins the elements and pipes of templates to the project's classes. compiler/components/angular writes them as calls.
import type { Call, Cell, ClassValue, FlowBuilder, ObjectValue, Site, Value } from '../../../flow/api.ts';
import { templateFrameworkOf } from '../../../model/extensions.ts';
import { SETTER_PREFIX } from '../../../model/flow-facts.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { Declarations } from './declarations.ts';
import { aliased, heldBy, listen } from './signals.ts';

export function addTemplates(feedback: Feedback): void {
  const { flow } = feedback;
  const declarations = new Declarations(feedback);
  addDecoratedMembers(feedback);
  flow.onLibraryCall((call) => {
    const { fact, frame } = call.site;
    if (fact.kind !== 'render' || templateFrameworkOf(frame.fn.unit.path, frame.fn.id) !== 'angular') return;
    if (flow.first(call.site, declarations)) flow.whenSettled(() => renderElement(flow, declarations, call));
  });
  feedback.onCall('angular', '<global>.$$pipe', ({ site, args, result }) => {
    const [name, ...given] = args.cells;
    flow.markResolved(site);
    flow.whenSettled(() => {
      for (const owner of declarations.pipes(flow.read.texts(name).join(), site)) {
        const receiver = flow.instance(owner);
        flow.callWith(site, flow.field(receiver, 'transform'), given, { result, receiver, kind: 'call' });
      }
    });
  });
}

/** The members that `@Input` or `@Output` gives this name, as texts. */
function membersNamed(flow: FlowBuilder, owner: Value, name: string): Cell {
  return flow.slot(owner, `angular/binding ${name}`);
}

function addDecoratedMembers(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onDecorator('angular', '<@angular/core>.{Input,Output}', ({ applied, record }) => {
    const member = applied?.target.member;
    if (!applied || member === undefined) return;
    const [option] = record.args.cells;
    flow.watch(flow.variable(applied.frame, applied.target.class), (owner) => {
      const add = (name: string): void => flow.connect(flow.text(member), membersNamed(flow, owner, name));
      add(member);
      for (const alias of [option, flow.option(option, 'alias')]) flow.watchTexts(alias, add);
    });
  });
}

function renderElement(flow: FlowBuilder, declarations: Declarations, { site, args, result }: Call): void {
  const { read } = flow;
  const [props] = read.values(args.cells[0]);
  if (props?.kind !== 'object') return;
  const names = read.fieldNames(props);
  const attributes = new Map(names.map((name) => [eventOf(name) ?? name, read.texts(read.field(props, name))]));
  for (const owner of declarations.onElement({ tag: site.fact.text.slice(1, -1), attributes }, site)) {
    const instance = flow.instance(owner);
    flow.callWith(site, owner.construct, [], { receiver: instance, kind: 'render' });
    const exported = read.texts(declarations.option(owner, 'exportAs')).flatMap((text) => text.split(/\s*,\s*/));
    if (
      [...exported, ...(declarations.kindOf(owner) === 'Component' ? [''] : [])].some((name) =>
        names.includes(`#${name}`),
      )
    )
      flow.add(result, instance);
    const child = { flow, site, instance, declarations, lineage: declarations.lineage(owner) };
    for (const name of names) {
      const event = eventOf(name);
      bindInput(child, name, flow.field(props, name));
      if (event !== undefined) bindOutput(child, event, flow.field(props, name));
    }
  }
}

interface Child {
  flow: FlowBuilder;
  site: Site;
  instance: ObjectValue;
  declarations: Declarations;
  lineage: ClassValue[];
}

function bindInput(child: Child, name: string, values: Cell): void {
  const { flow, site, instance } = child;
  watchDeclared(child, 'inputs', name, (member) => {
    const setters = flow.field(instance, SETTER_PREFIX + member);
    flow.callWith(site, setters, [values], { receiver: instance, kind: 'call' });
    flow.connect(values, flow.writable(instance, member));
  });
  for (const cell of madeFields(child, name)) {
    flow.watch(cell, (value) => {
      const maker = makerOf(value);
      if (maker && /\b(?:input|model)\b/.test(maker.site.fact.text)) flow.connect(values, heldBy(flow, maker));
    });
  }
}

function bindOutput(child: Child, event: string, handlers: Cell): void {
  const { flow, instance } = child;
  const bind = (emitters: Cell, isMeant: RegExp = /^/): void =>
    flow.watch(emitters, (value) => {
      const maker = makerOf(value);
      if (maker && isMeant.test(maker.site.fact.text)) listen(flow, maker, handlers);
    });
  watchDeclared(child, 'outputs', event, (member) => bind(flow.field(instance, member)));
  for (const cell of madeFields(child, event)) bind(cell, /\boutput\b/);
  if (!event.endsWith('Change')) return;
  for (const cell of madeFields(child, event.slice(0, -'Change'.length))) bind(cell, /\bmodel\b/);
}

/** The members that a decorator binds to the name, or that the class's options list, as in `inputs: ['size: width']`. */
function watchDeclared(child: Child, option: string, name: string, visit: (member: string) => void): void {
  const { flow, declarations, lineage } = child;
  for (const owner of lineage) {
    flow.watchTexts(membersNamed(flow, owner, name), visit);
    for (const text of flow.read.texts(declarations.option(owner, option))) {
      const [member = '', alias = member] = text.split(/\s*:\s*/);
      if (alias === name) visit(member);
    }
  }
}

/** Where an `input()`, a `model()` or an `output()` of that name would be. */
function madeFields({ flow, instance, lineage }: Child, name: string): Cell[] {
  const files = lineage.map((owner) => owner.construct.fn.unit.path);
  return [flow.field(instance, name), ...files.map((file) => aliased(flow, file, name))];
}

function eventOf(prop: string): string | undefined {
  return /^on[A-Z]/.test(prop) ? prop.charAt(2).toLowerCase() + prop.slice(3) : undefined;
}
