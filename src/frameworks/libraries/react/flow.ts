// Values that React carries from one place to another: through refs, contexts and lazy components.
import type { Call, LibraryCall } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import { load, watchThings, writable } from '../../../flow/rules/heap.ts';
import { invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import type { Feedback } from '../../engine/feedback.ts';

export function addReactFlow(s: Solver, feedback: Feedback): void {
  feedback.onCall('react', '$react.useRef', (call) => makeRef(s, call));
  feedback.onCall('react', '$react.lazy', (call) => loadLazily(s, call));
  feedback.onCall('react', '$react.createContext', ({ args }, context) =>
    s.net.connect(args.cells[0], provided(s, context)),
  );
  // From React 19 on, a context is its own provider.
  feedback.onCall(
    'react',
    ['$react.createContext().Provider', '$react.createContext()'],
    ({ args }, _, { call: context }) => {
      if (context) watchThings(s, args.cells[0], (props) => load(s, props, 'value', provided(s, context)));
    },
  );
  feedback.onCall('react', '$react.{useContext,use}', ({ args, result }) => {
    watchThings(s, args.cells[0], (context) => {
      if (context.kind === 'library' && context.path.kind === 'result')
        s.net.connect(provided(s, context.path.call), result);
    });
  });
}

/** Everything that any provider of the context gives. */
function provided(s: Solver, context: LibraryCall): Cell {
  return context.site.memo(provided, () => s.net.cell());
}

function makeRef(s: Solver, { site, args, result }: Call): void {
  const [initial] = args.cells;
  if (!initial) return;
  const ref = new ObjectValue('object', site.frame);
  s.net.connect(initial, writable(s, ref, 'current'));
  s.net.add(result, ref);
}

function loadLazily(s: Solver, { site, args, result }: Call): void {
  const modules = s.net.cell();
  invokeAll(s, args.cells[0], passedCall(site, [], modules));
  watchThings(s, modules, (module) => load(s, module, 'default', result));
}
