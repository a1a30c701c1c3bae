// The functions that React runs for events and for a class component's lifecycle.
import type { Frame, Site } from '../../../flow/api.ts';
import { handlerRow } from '../../engine/file-scan.ts';
import type { FileScan, Handler } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';

const EVENT_PROP = /^on[A-Z]/;
const FORM_PROP = /^(action|formAction)$/;
/** On the project's own component, any other prop is a callback that some handler inside it calls. */
const DOM_EVENT_PROP =
  /^on(Click|DoubleClick|ContextMenu|Submit|Change|Input|Focus|Blur|Paste|Drop|(Key|Mouse|Pointer|Touch|Drag)[A-Z]\w+)$/;
const LIFECYCLE = ['componentDidMount', 'componentDidUpdate', 'componentWillUnmount', 'componentDidCatch'];

/** An element that is given a function for an event. */
interface Use {
  clone: number;
  file: string;
  line: number;
  label: string;
  trigger: string;
  handler: HandlerRow;
  nearness: number;
}

const USES = rowKind<Use>('react/event props');

export function scanEventProps(file: FileScan): void {
  const { flow } = file;
  for (const site of file.frames.flatMap((frame) => flow.sites(frame).filter(({ fact }) => fact.kind === 'render'))) {
    for (const props of flow.values(site.args.cells[0])) {
      for (const prop of flow.fieldNames(props).filter((name) => isEvent(file, site, name))) {
        for (const value of flow.field(props, prop)) addUse(file, site, prop, file.handler([value], site));
      }
    }
  }
}

function addUse(file: FileScan, site: Site, trigger: string, handler: Handler | undefined): void {
  if (!handler) return;
  const { text, line } = site.fact;
  const element = text.startsWith('<') ? text : `<${text}>`;
  const label = [outermost(site.frame)?.fn.name, element, trigger].filter(Boolean).join(' ');
  file.emit(USES, {
    clone: site.frame.id,
    file: file.path,
    line,
    label,
    trigger,
    handler: handlerRow(handler),
    nearness: nearness(site, handler),
  });
}

/**
 * One entry for each function and event. A shared button is given the handlers of the whole application, so the entry
 * is placed at the element that is nearest to the function, which is where a person would look for it.
 */
export function addEventProps(found: Join): void {
  const chosen = new Map<string, Use>();
  for (const use of found.rows(USES).toSorted((a, b) => a.clone - b.clone)) {
    const key = `${use.trigger} ${use.handler.symbol}`;
    const known = chosen.get(key);
    const best = known && known.nearness >= use.nearness ? known : use;
    const clones = [...new Set([...(known?.handler.clones ?? []), ...use.handler.clones])];
    chosen.set(key, { ...best, handler: { ...best.handler, clones } });
  }
  for (const use of chosen.values()) found.addEntry({ ...use, category: 'ui_event', rule: 'react/event-prop' });
}

function isEvent({ flow }: FileScan, site: Site, prop: string): boolean {
  if (flow.callsProject(site)) return DOM_EVENT_PROP.test(prop);
  return EVENT_PROP.test(prop) || (site.fact.text.startsWith('<') && FORM_PROP.test(prop));
}

function nearness(site: Site, handler: Handler): number {
  const [frame] = handler.frames;
  if (frame?.fn.unit !== site.frame.fn.unit) return 0;
  return outermost(frame)?.fn === outermost(site.frame)?.fn ? 2 : 1;
}

/** The top-level function that `frame` is, or is written in. */
function outermost(frame: Frame): Frame | undefined {
  return frame.closure && (outermost(frame.closure.environment) ?? frame);
}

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
