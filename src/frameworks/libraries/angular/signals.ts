// Signals hold values, and outputs have listeners. Both are known by the call that made them.
import type { Cell, FlowBuilder, LibraryCall } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';

const EMITS = /^(?:emit|next|set|update)$/;

/** All copies of one written call share it. Its key outlives an edit that moves the call. */
function slotOf(flow: FlowBuilder, { site: { frame, fact } }: LibraryCall, kind: string): Cell {
  const place = frame.fn.facts.calls.filter(({ text }) => text === fact.text).indexOf(fact);
  return flow.slot(frame.fn, `angular/${kind} ${place} ${fact.text}`);
}

export function heldBy(flow: FlowBuilder, maker: LibraryCall): Cell {
  return slotOf(flow, maker, 'signal');
}

/** Runs `handlers` wherever the output emits. Their own entry points get what it emits as well. */
export function listen(flow: FlowBuilder, maker: LibraryCall, handlers: Cell): void {
  flow.connect(handlers, listenersOf(flow, maker));
  flow.watch(handlers, (it) => it.kind === 'closure' && flow.supply(it, 0, emittedBy(flow, maker)));
}

function emittedBy(flow: FlowBuilder, maker: LibraryCall): Cell {
  return slotOf(flow, maker, 'emitted');
}

function listenersOf(flow: FlowBuilder, maker: LibraryCall): Cell {
  return slotOf(flow, maker, 'listeners');
}

/** The inputs and outputs of a file's classes that templates know by another name. */
export function aliased(flow: FlowBuilder, file: string, alias: string): Cell {
  return flow.slot('angular/alias', `${file} ${alias}`);
}

export function addSignals(feedback: Feedback): void {
  const { flow } = feedback;
  const on = (paths: string, from: (record: LibraryCall) => Cell | undefined): void =>
    feedback.onCall('angular', `<@angular/core>.${paths}`, (_, record) =>
      flow.connect(from(record), heldBy(flow, record)),
    );
  on('{signal,input,model}', ({ args }) => args.cells[0]);
  on('{computed,linkedSignal}', ({ site, args }) => {
    const result = flow.cell();
    flow.callWith(site, args.cells[0], [], { result });
    return result;
  });
  for (const path of ['{viewChild,contentChild}', '{viewChild,contentChild}.required'])
    on(path, ({ args }) => flow.instances(args.cells[0]));

  const named = ['<@angular/core>.{input,model,output}', '<@angular/core>.{input,model}.required'];
  feedback.onCall('angular', named, ({ site, args, result }) =>
    flow.watchTexts(flow.option(args.cells.at(-1), 'alias'), (alias) =>
      flow.connect(result, aliased(flow, site.frame.fn.unit.path, alias)),
    ),
  );
  feedback.onCall('angular', '$signal.asReadonly', (_, record) => {
    for (const { path } of flow.read.callees(record)) {
      const maker = path.kind === 'member' ? makerOf(path.of) : undefined;
      if (maker) flow.connect(heldBy(flow, maker), heldBy(flow, record));
    }
  });

  flow.onLibraryCall(({ site, args, result }, callee) => {
    const { path } = callee;
    const read = callee.package === '@angular/core' ? makerOf(callee) : undefined;
    if (read && site.fact.kind === 'call') return flow.connect(heldBy(flow, read), result);
    const maker = path.kind === 'member' && EMITS.test(path.name) ? makerOf(path.of) : undefined;
    if (!maker || !/^(?:@angular\/core|rxjs)$/.test(callee.package) || !flow.first(site, maker.site.fact)) return;
    const payload = site.fact.name === 'update' ? undefined : args.cells[0];
    if (site.fact.name === 'set') flow.connect(payload, heldBy(flow, maker));
    flow.connect(payload, emittedBy(flow, maker));
    flow.link(site, listenersOf(flow, maker), [payload], 'event');
  });
}
