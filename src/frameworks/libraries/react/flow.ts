// Values that React carries from one place to another: through refs, contexts and lazy components.
import type { Call, Cell, FlowBuilder, LibraryCall } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

export function addReactFlow(feedback: Feedback): void {
  const { flow } = feedback;
  /** Everything that any provider of the context gives. */
  const provided = (context: LibraryCall): Cell => flow.slot('react/context', context);
  feedback.onCall('react', '$react.useRef', (call) => makeRef(flow, call));
  feedback.onCall('react', '$react.lazy', (call) => loadLazily(flow, call));
  feedback.onCall('react', '$react.createContext', ({ args }, context) =>
    flow.connect(args.cells[0], provided(context)),
  );
  // From React 19 on, a context is its own provider.
  feedback.onCall('react', ['$react.createContext().Provider', '$react.createContext()'], ({ args }, _, { call }) => {
    if (call) flow.watchHolders(args.cells[0], (props) => flow.load(props, 'value', provided(call)));
  });
  feedback.onCall('react', '$react.{useContext,use}', ({ args, result }) => {
    flow.watch(args.cells[0], (context) => {
      if (context.kind === 'library' && context.path.kind === 'result')
        flow.connect(provided(context.path.call), result);
    });
  });
}

function makeRef(flow: FlowBuilder, { site, args, result }: Call): void {
  const [initial] = args.cells;
  if (!initial) return;
  const ref = flow.object(site.frame);
  flow.connect(initial, flow.writable(ref, 'current'));
  flow.add(result, ref);
}

function loadLazily(flow: FlowBuilder, { site, args, result }: Call): void {
  const modules = flow.cell();
  flow.callWith(site, args.cells[0], [], { result: modules });
  flow.watchHolders(modules, (module) => flow.load(module, 'default', result));
}
