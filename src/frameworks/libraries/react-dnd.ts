// Recognised: `drop` and `end`, as events.
// Not recognised: `hover`.
import type { LibraryRules } from '../../model/rules.ts';

export const reactDnd: LibraryRules = {
  name: 'react-dnd',
  entries: Object.entries({ useDrop: 'drop', useDrag: 'end' }).map(([hook, event]) => ({
    call: `<react-dnd>.${hook}`,
    category: 'ui_event',
    label: `{handler} ${hook}`,
    trigger: event,
    handlers: `arg0.${event}|arg0().${event}`,
  })),
};
