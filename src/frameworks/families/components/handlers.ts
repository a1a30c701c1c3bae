// The functions that an element is given for events, in JSX and in templates alike.
import { isArray } from '../../../flow/api.ts';
import type { Frame, Site, Value } from '../../../flow/api.ts';
import type { Entry } from '../../../model/behaviour.ts';
import { addTo, groupBy, perList } from '../../../model/collections.ts';
import { isComponent, TEMPLATE_METHOD, HOST_METHOD, templateFrameworkOf } from '../../../model/extensions.ts';
import { handlerRow } from '../../engine/file-scan.ts';
import type { FileScan, Handler } from '../../engine/file-scan.ts';
import { ENTRIES, entryRow, rowKind } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import { componentLabel } from './labels.ts';

const EVENT_PROP = /^on[A-Z]/;
/** `onSave`, `on:save` and `onsave`. */
const TEMPLATE_EVENT_PROP = /^on./;
const ANGULAR_METHOD = new RegExp(`([^:.]+)\\.(?:${TEMPLATE_METHOD}|${HOST_METHOD})$`);
const LIST_PROP = /^(?:items|groups|links|actions|menu|model|options)$/;
const SUBMENUS = ['items', 'children'];
const ITEM_EVENTS = ['onClick', 'onSelect', 'click', 'command'];
const FORM_PROP = /^(action|formAction)$/;
/** On the project's own JSX component, any other prop is a callback that some handler inside it calls. */
const DOM_EVENT_PROP =
  /^on(Click|DoubleClick|ContextMenu|Submit|Change|Input|Focus|Blur|Paste|Drop|(Key|Mouse|Pointer|Touch|Drag)[A-Z]\w+)$/;

/** An element that is given a function. */
interface Use {
  file: string;
  line: number;
  label: string;
  trigger: string;
  framework: string;
  handler: HandlerRow;
  nearness: number;
  /** Otherwise it counts only if the component passes the function on to an event. */
  isEvent: boolean;
  /** The component that the element is written in, and those that it renders. */
  owner: string;
  rendered: string[];
}

const USES = rowKind<Use>('components/function props');

export function scanHandlers(file: FileScan): void {
  for (const site of file.elements) file.atSite(scanProps, site, scanProps);
}

function scanProps(file: FileScan, site: Site): void {
  const { flow } = file;
  const isOwn = flow.callsProject(site);
  for (const props of flow.values(site.args.cells[0])) {
    for (const prop of flow.fieldNames(props)) {
      const isEvent = isEventProp(file, site, prop);
      for (const value of isEvent || isOwn ? flow.field(props, prop) : []) {
        const handler = isEvent ? file.handler([value], site) : file.handlerAt([value], site);
        if (handler) file.emit(USES, { ...useAt(file, site, prop, handler), isEvent });
      }
      if (!isOwn && LIST_PROP.test(prop)) scanItems(file, site, flow.field(props, prop));
    }
  }
}

/** A library's menu is given its items as data, each with its own handler. */
function scanItems(file: FileScan, site: Site, lists: readonly Value[]): void {
  const { flow } = file;
  const items = new Set(lists);
  for (const item of items) {
    if (item.kind !== 'object') continue;
    const inner = isArray(item) ? flow.elements([item]) : SUBMENUS.flatMap((name) => flow.field(item, name));
    for (const each of inner) items.add(each);
    for (const event of ITEM_EVENTS) {
      for (const value of flow.field(item, event)) {
        const handler = file.handler([value], site);
        if (handler) file.emit(USES, { ...useAt(file, site, event, handler), isEvent: true });
      }
    }
  }
}

function isEventProp({ flow, path }: FileScan, site: Site, prop: string): boolean {
  if (isComponent(path)) return TEMPLATE_EVENT_PROP.test(prop);
  if (frameworkAt(site) === 'angular') return EVENT_PROP.test(prop);
  if (flow.callsProject(site)) return DOM_EVENT_PROP.test(prop);
  return EVENT_PROP.test(prop) || (site.fact.text.startsWith('<') && FORM_PROP.test(prop));
}

function frameworkAt({ frame: { fn } }: Site): string {
  return templateFrameworkOf(fn.unit.path, fn.id) ?? 'react';
}

function componentName({ frame }: Site): string | undefined {
  const fn = outermost(frame)?.fn;
  if (!fn) return undefined;
  return (fn.id.endsWith('>') ? ANGULAR_METHOD.exec(fn.id)?.[1] : undefined) ?? componentLabel(fn.name, fn.unit.path);
}

function useAt(file: FileScan, site: Site, trigger: string, handler: Handler): Omit<Use, 'isEvent'> {
  const { text, line } = site.fact;
  const element = text.startsWith('<') ? text : `<${text.replace(/^this\./, '')}>`;
  const rendered = file.flow.targets(site).filter(({ kind }) => kind === 'render');
  return {
    file: file.path,
    line,
    label: [componentName(site), element, trigger].filter(Boolean).join(' '),
    trigger,
    framework: frameworkAt(site),
    handler: handlerRow(handler),
    nearness: nearness(site, handler),
    owner: ownerOf(site.frame),
    rendered: [...new Set(rendered.map(({ frame }) => ownerOf(frame)))],
  };
}

/**
 * A shared button is given the handlers of the whole application. Each entry is placed where its function is given,
 * which is where a person would look for it: one for each function, event and file.
 */
export function addHandlers(found: Join): void {
  for (const ofFunction of groupBy(found.rows(USES), ({ handler }) => handler.symbol).values())
    for (const entry of entriesOf(ofFunction)) found.emit(ENTRIES, entry);
}

const entriesOf = perList((ofFunction: Use[]) => {
  const placed = placementsOf(ofFunction);
  const near = new Map(placed.filter((it) => it.nearness > 0).map(({ trigger, file }) => [trigger, file]));
  const groups = groupBy(
    placed,
    ({ trigger, file }) => `${trigger} ${(!isComponent(file) && near.get(trigger)) || file}`,
  );
  return [...groups.values()].map(entryOf);
});

/** The outermost places that give one function, each with the clones that run for the events that it leads to. */
function placementsOf(ofFunction: Use[]): Use[] {
  const givers = new Map<string, Use[]>();
  for (const use of ofFunction) for (const name of use.rendered) if (name !== use.owner) addTo(givers, name, use);
  const events = ofFunction.filter(({ isEvent }) => isEvent);
  return [...groupBy(events, ({ owner }) => owner)].flatMap(([owner, uses]) => {
    const origins = originsOf(owner, givers);
    if (origins.length === 0) return uses;
    const clones = [...new Set(uses.flatMap(({ handler }) => handler.clones))];
    return origins.map((origin) => ({ ...origin, handler: { ...origin.handler, clones } }));
  });
}

/** Follows a function up through the components that pass it on. Those that render each other have no outermost one. */
function originsOf(owner: string, givers: Map<string, Use[]>): Use[] {
  const owners = new Set([owner]);
  const origins = new Set<Use>();
  for (const each of owners) {
    for (const giver of givers.get(each) ?? []) {
      if (givers.has(giver.owner)) owners.add(giver.owner);
      else origins.add(giver);
    }
  }
  return [...origins];
}

function entryOf(alike: Use[]): Entry {
  const best = alike.reduce((nearest, use) => (use.nearness > nearest.nearness ? use : nearest));
  const handler = { symbol: best.handler.symbol, clones: [...new Set(alike.flatMap((use) => use.handler.clones))] };
  const { framework } = best;
  // A template changes its state by plain assignment, which is no outcome.
  const needsOutcome = framework === 'react';
  return entryRow({ ...best, needsOutcome, category: 'ui_event', rule: `${framework}/event-prop` }, best.file, handler);
}

function nearness(site: Site, handler: Handler): number {
  const [frame] = handler.frames;
  if (frame?.fn.unit !== site.frame.fn.unit) return 0;
  return outermost(frame)?.fn === outermost(site.frame)?.fn ? 2 : 1;
}

function ownerOf(frame: Frame): string {
  return (outermost(frame) ?? frame).fn.id;
}

/** The top-level function that `frame` is, or is written in. */
function outermost(frame: Frame): Frame | undefined {
  return frame.closure && (outermost(frame.closure.environment) ?? frame);
}
