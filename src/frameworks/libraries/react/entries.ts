// The functions that React runs for events and for a class component's lifecycle.
import type { Frame, Site } from '../../../flow/core/frames.ts';
import type { ClassValue } from '../../../flow/core/values.ts';
import { libraryBases } from '../../../flow/fallbacks/outside.ts';
import { fieldNames, fieldValues } from '../../engine/objects.ts';
import type { Handler, Recognition } from '../../engine/recognition.ts';

const EVENT_PROP = /^on[A-Z]/;
const FORM_PROP = /^(action|formAction)$/;
/** On the project's own component, any other prop is a callback that some handler inside it calls. */
const DOM_EVENT_PROP =
  /^on(Click|DoubleClick|ContextMenu|Submit|Change|Input|Focus|Blur|Paste|Drop|(Key|Mouse|Pointer|Touch|Drag)[A-Z]\w+)$/;
const LIFECYCLE = ['componentDidMount', 'componentDidUpdate', 'componentWillUnmount', 'componentDidCatch'];

interface Use {
  site: Site;
  prop: string;
  handler: Handler;
}

/**
 * One entry for each function and event. A shared button is given the handlers of the whole application, so the entry
 * is placed at the element that is nearest to the function, which is where a person would look for it.
 */
export function addEventProps(cx: Recognition): void {
  const chosen = new Map<string, Use>();
  for (const use of usesOf(cx)) {
    const key = `${use.prop} ${use.handler.symbol}`;
    const known = chosen.get(key);
    const best = known && nearness(known) >= nearness(use) ? known : use;
    const frames = [...new Set([...(known?.handler.frames ?? []), ...use.handler.frames])];
    chosen.set(key, { ...best, handler: { ...best.handler, frames } });
  }
  for (const { site, prop, handler } of chosen.values()) {
    const { frame, fact } = site;
    const element = fact.text.startsWith('<') ? fact.text : `<${fact.text}>`;
    const label = [outermost(frame)?.fn.name, element, prop].filter(Boolean).join(' ');
    cx.addEntry({
      frame,
      line: fact.line,
      category: 'ui_event',
      label,
      trigger: prop,
      handler,
      rule: 'react/event-prop',
    });
  }
}

function* usesOf(cx: Recognition): Generator<Use> {
  for (const frame of cx.solver.frames) {
    for (const site of frame.forTests ? [] : frame.sites) {
      if (site.fact.kind !== 'render') continue;
      for (const props of site.args.cells[0]?.values ?? []) {
        for (const prop of fieldNames(props).filter((name) => isEvent(site, name))) {
          for (const value of fieldValues(props, prop)) {
            const handler = cx.handler([value], site);
            if (handler) yield { site, prop, handler };
          }
        }
      }
    }
  }
}

function isEvent(site: Site, prop: string): boolean {
  if (site.callsProject) return DOM_EVENT_PROP.test(prop);
  return EVENT_PROP.test(prop) || (site.fact.text.startsWith('<') && FORM_PROP.test(prop));
}

function nearness({ site, handler }: Use): number {
  const [frame] = handler.frames;
  if (frame?.fn.unit !== site.frame.fn.unit) return 0;
  return outermost(frame)?.fn === outermost(site.frame)?.fn ? 2 : 1;
}

/** The top-level function that `frame` is, or is written in. */
function outermost(frame: Frame): Frame | undefined {
  return frame.closure && (outermost(frame.closure.environment) ?? frame);
}

export function addClassLifecycles(cx: Recognition): void {
  for (const component of cx.solver.classes.filter((declared) => isComponent(cx, declared))) {
    for (const method of LIFECYCLE) {
      const handler = cx.handler(fieldValues(component.prototype, method));
      const frame = handler?.frames[0];
      if (!handler || !frame) continue;
      const line = frame.fn.unit.facts.symbols[frame.fn.facts.symbol]?.startLine ?? 1;
      const label = `${component.name}.${method}`;
      cx.addEntry({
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

function isComponent(cx: Recognition, declared: ClassValue): boolean {
  return libraryBases(declared).some((base) => cx.matcher.subjects(base, 'react:base').length > 0);
}
