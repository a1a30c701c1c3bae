// Every handler is given a request of its own by the analysis, but at run time they share one: what a middleware
// stores in `req.user`, or a plugin adds with `decorate`, the next function reads.
import type { Cell, LibraryValue } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { parsePath, qualify } from '../../engine/paths.ts';
import type { ServerRules } from './server.ts';

/** Each handler has its own of these, so sharing them would mix up routes. */
const PER_ROUTE = new Set(['body', 'query', 'params', 'input', 'status', 'type', 'url', 'path', 'data', 'result']);

/** Makes all values of each sort share their fields. */
export function shareFields(
  feedback: Feedback,
  library: string,
  sorts: string[],
  named: ServerRules['fields'] = [],
): void {
  const { flow } = feedback;
  const shared = (sort: string, name: string): Cell => flow.slot(`fields of ${sort}`, name);
  const qualified = sorts.map((sort) => qualify(library, sort));
  flow.onLibraryField({
    stored(holder, name, values) {
      if (!values.isConstant && !PER_ROUTE.has(name))
        whenSorted(feedback, holder, qualified, (sort) => flow.connect(values, shared(sort, name)));
    },
    read: (holder, name, field) =>
      whenSorted(feedback, holder, qualified, (sort) => flow.connect(shared(sort, name), field)),
  });
  for (const { sort, set, get = [] } of named) {
    const field = (name: string): Cell => shared(qualify(library, sort), name);
    feedback.onCall(library, set, ({ args: { cells } }) =>
      flow.watchTexts(cells[0], (name) => flow.connect(cells[1], field(name))),
    );
    feedback.onCall(library, get, ({ args: { cells }, result }) =>
      flow.watchTexts(cells[0], (name) => flow.connect(field(name), result)),
    );
  }
  const steps = named.map(({ set }) => parsePath(library, set).steps.at(-1));
  const setters = steps.flatMap((it) => (it?.kind === 'member' && it.names) || []);
  if (setters.length > 0) flow.expectFieldsNamedBy(new RegExp(`^(?:${setters.join('|')})$`));
}

/** Visits those of `sorts` that the value has. It may get one only from a declared type, and those arrive last. */
function whenSorted(feedback: Feedback, value: LibraryValue, sorts: string[], visit: (sort: string) => void): void {
  const { flow } = feedback;
  if (value.source !== 'package' || flow.inTests) return;
  const visitAll = (): boolean => {
    const found = sorts.filter((sort) => feedback.hasSort(value, sort));
    found.forEach(visit);
    return found.length > 0;
  };
  flow.whenSettled(() => void (visitAll() || flow.whenGuessed(visitAll)));
}
