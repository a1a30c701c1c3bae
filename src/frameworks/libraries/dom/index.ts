// Checked against TypeScript's lib.dom.d.ts.
// Recognised: `addEventListener` and `on…` assignments on the window, document, typed or queried elements and refs;
// `location`, `history`, web storage.
// Not recognised: changes to elements.
import { assignedListeners } from './listeners.ts';
import type { Library } from '../../engine/library.ts';

const LIFECYCLE =
  '^(load|DOMContentLoaded|beforeunload|unload|pagehide|pageshow|install|activate|error|unhandledrejection)$';
const listener = {
  call: '$target.addEventListener',
  label: '{arg0|=event} {handler}',
  trigger: '{arg0}',
  handlers: ['arg1', 'arg1.handleEvent'],
};

export const dom: Library = {
  name: 'dom',
  sorts: [
    {
      sort: 'target',
      path: [
        '<global>',
        '<global>.{document,visualViewport}',
        '<global>.{Window,Document,Element,HTML*Element,SVG*Element}#',
      ],
    },
    {
      sort: 'target',
      path: [
        '$target.{querySelector,querySelectorAll,getElementById,getElementsBy*,createElement,closest,matchMedia}()',
        '$target.{body,documentElement,parentElement,ownerDocument}',
        '$target.forEach@0',
        '<react>.useRef().current',
      ],
    },
  ],
  entries: [
    { ...listener, when: { '{arg0}': LIFECYCLE }, category: 'lifecycle_hook' },
    // Messages are left to the rules for workers.
    { ...listener, unless: { '{arg0}': `^message$|${LIFECYCLE}` }, category: 'ui_event' },
  ],
  effects: [
    {
      call: '<global>.history.{pushState,replaceState}',
      category: 'ui_state_change',
      target: '{arg2}',
      operation: 'navigate',
    },
    {
      call: '<global>.location.{assign,replace,reload}',
      category: 'ui_state_change',
      target: '{arg0}',
      operation: 'navigate',
    },
    { assign: '<global>.location.href', category: 'ui_state_change', operation: 'navigate' },
    {
      call: '<global>.{localStorage,sessionStorage}.{setItem,removeItem,clear}',
      category: 'cache_mutation',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
  scan(file) {
    for (const { call } of file.calls('dom', '$target.removeEventListener')) file.registerAll(call.site);
    for (const { event, owner, handler, ...place } of assignedListeners(file)) {
      const isA = (sort: string): boolean => file.matcher.subjects(owner, sort).length > 0;
      const entry = { ...place, trigger: event, handler, rule: 'dom/assigned-listener' };
      if (isA('ws:socket') && event !== 'error') {
        file.addEntry({ ...entry, category: 'websocket_handler', label: `ws ${event}` });
      } else if (isA('dom:target') && event !== 'message') {
        file.addEntry({
          ...entry,
          category: new RegExp(LIFECYCLE).test(event) ? 'lifecycle_hook' : 'ui_event',
          label: `on${event}`,
        });
      }
    }
  },
};
