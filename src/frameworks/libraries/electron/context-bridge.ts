// `contextBridge.exposeInMainWorld('api', object)` in an Electron preload script makes `window.api` that object.
import type { Solver } from '../../../flow/core/solver.ts';
import { libraryMember, writable } from '../../../flow/rules/heap.ts';
import { constantIndex, isConstant, NONE } from '../../../model/flow-facts.ts';
import type { Feedback } from '../../engine/feedback.ts';

const EXPOSE = 'exposeInMainWorld';

export function addContextBridge(s: Solver, feedback: Feedback): void {
  // A read of `window.api` looks for a field only if the name is already known to be stored.
  for (const { facts, unit } of s.program.functions.values()) {
    for (const { name, args } of facts.calls) {
      const key = args[0] ?? NONE;
      if (name === EXPOSE && isConstant(key))
        s.program.storedNames.add(unit.facts.flow.strings[constantIndex(key)] ?? '');
    }
  }
  feedback.onCall('electron', `$electron.contextBridge.${EXPOSE}`, ({ args }) => {
    const [keys, exposed] = args.cells;
    s.net.watch(keys, (key) => {
      for (const host of [s.globals, libraryMember(s.globals, 'window')]) {
        if (host && key.kind === 'string') s.net.connect(exposed, writable(s, host, key.text));
      }
    });
  });
}
