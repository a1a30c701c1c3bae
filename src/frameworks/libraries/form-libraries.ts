// Libraries whose forms and hooks send a request or run a server's function.
// Checked against the types of next-safe-action 8.7.3.
// Server actions: called, bound, or given to a form, `useActionState` or next-safe-action.
import type { Value } from '../../flow/api.ts';
import { makerOf } from '../engine/calls.ts';
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';
import { formLabel, sendForm } from '../families/requests/forms.ts';
import { ROUTER_FORMS } from '../families/requests/rows.ts';
import { safeActionAccess } from './next/safe-action.ts';

export const routerForms: Library = {
  name: ROUTER_FORMS,
  sorts: [
    { sort: 'package', path: ['<react-router>', '<react-router-dom>', '<@remix-run/react>'] },
    { sort: 'fetcher', path: ['$package.useFetcher()', '$package.FetcherWithComponents#'] },
  ],
  requests: [
    { call: ['$fetcher.submit', '$package.useSubmit()'], url: 'arg1.action', method: 'arg1.method', isFromPage: true },
    { call: '$fetcher.load', url: 'arg0', isFromPage: true },
  ],
  scan(file) {
    for (const { call } of file.calls('router-forms', ['$package.Form', '$fetcher.Form']))
      sendForm(file, call.site, 'router-forms/form');
  },
};

export const serverActions: Library = {
  name: 'server-actions',
  sorts: [{ sort: 'hook', path: ['<react>.useActionState', '<react-dom>.useFormState'] }],
  flows: [{ call: '$hook', from: 'arg0', to: 'result.1' }],
  scan(file) {
    for (const match of file.calls('server-actions', '$hook')) file.handlers(match, 'arg0');
    for (const match of file.calls('server-actions', '<next/form>')) {
      const { site } = match.call;
      sendForm(file, site, 'server-actions/form');
      for (const handler of file.handlers(match, 'arg0.action'))
        file.addEntry({
          ...match,
          category: 'ui_event',
          label: formLabel(site),
          trigger: 'action',
          handler,
          rule: 'server-actions/form',
        });
    }
  },
};

const SAFE_HOOKS = '<next-safe-action/*hooks>.{useAction,useOptimisticAction,useStateAction}';

export const nextSafeAction: Library = {
  name: 'next-safe-action',
  access: safeActionAccess,
  sorts: [
    {
      sort: 'client',
      path: [
        '<next-safe-action>.createSafeActionClient()',
        '$client.{use,useValidated,metadata,schema,inputSchema,outputSchema,bindArgsSchemas}()',
      ],
    },
  ],
  flows: [
    { call: '$client.{action,stateAction}', from: 'arg0', to: 'result' },
    ...['execute', 'executeAsync', 'formAction'].map((name) => ({
      call: SAFE_HOOKS,
      from: 'arg0',
      to: `result.${name}`,
    })),
  ],
  scan(file) {
    for (const match of file.calls('next-safe-action', SAFE_HOOKS)) file.handlers(match, 'arg0');
  },
};

/** A remote form of SvelteKit is spread into the element that sends it. */
export const remoteForms: Library = {
  name: 'remote-forms',
  sorts: [{ sort: 'form', path: ['<$app/server>.form()', '$form.{for,enhance,preflight}()'] }],
  scan: scanRemoteForms,
};

function scanRemoteForms(file: FileScan): void {
  const { flow, matcher } = file;
  const functionsOf = (spread: Value): Value[] =>
    spread.kind === 'library'
      ? matcher
          .subjects(spread, 'remote-forms:form')
          .flatMap(({ value }) => [value, spread].flatMap((it) => flow.values(makerOf(it)?.args.cells.at(-1))))
      : [];
  for (const site of file.frames.flatMap((frame) => flow.sites(frame).filter(({ fact }) => fact.text === '<form>'))) {
    const handler = file.handler(
      flow.values(site.args.cells[0]).flatMap((props) => flow.libraryBases(props).flatMap(functionsOf)),
    );
    const at = { frame: site.frame, line: site.fact.line, label: formLabel(site) };
    if (handler) file.addEntry({ ...at, category: 'ui_event', trigger: 'submit', handler, rule: 'remote-forms/form' });
  }
}
