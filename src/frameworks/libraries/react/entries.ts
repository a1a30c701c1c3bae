// The functions that React runs for a class component's lifecycle.
import type { FileScan } from '../../engine/file-scan.ts';

const LIFECYCLE = ['componentDidMount', 'componentDidUpdate', 'componentWillUnmount', 'componentDidCatch'];

export function scanClassLifecycles(file: FileScan): void {
  for (const component of file.classes) {
    if (!file.flow.libraryBases(component).some((base) => file.matcher.subjects(base, 'react:base').length > 0))
      continue;
    for (const method of LIFECYCLE) {
      const handler = file.handler(file.flow.field(component.prototype, method));
      const frame = handler?.frames[0];
      if (!handler || !frame) continue;
      const line = frame.fn.symbol?.startLine ?? 1;
      const label = `${component.name}.${method}`;
      file.addEntry({
        frame,
        line,
        category: 'lifecycle_hook',
        label,
        trigger: 'component lifecycle',
        needsOutcome: false,
        handler,
        rule: 'react/lifecycle',
      });
    }
  }
}
