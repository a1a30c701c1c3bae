// Forms, which the browser or a router sends without running any of the project's code.
import type { Frame, Site } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { componentLabel } from '../components/labels.ts';
import { chainsTo } from './chains.ts';
import type { Evaluator } from './evaluator.ts';
import { fromPage } from './rules.ts';
import type { Term } from './terms.ts';
import { textsOf } from './texts.ts';
import { traceRequest } from './trace.ts';

const SUBMITS = /^<(?:button|input)>$/;

export function scanHostForms(file: FileScan): void {
  for (const site of file.elements) {
    const { text } = site.fact;
    if (text === '<form>') sendForm(file, site, 'forms/form');
    else if (SUBMITS.test(text) && hasFormAction(file, site))
      send(file, site, 'forms/button', ['formAction', 'formaction'], ['formMethod', 'formmethod'], 'POST');
  }
}

export function sendForm(file: FileScan, site: Site, rule: string): void {
  send(file, site, rule, ['action'], ['method'], 'GET');
}

function hasFormAction({ flow }: FileScan, { args }: Site): boolean {
  return flow.values(args.cells[0]).some((props) => flow.fieldNames(props).some((name) => /^formaction$/i.test(name)));
}

function send(
  file: FileScan,
  site: Site,
  rule: string,
  actionProps: string[],
  methodProps: string[],
  usual: string,
): void {
  traceRequest(
    file,
    site,
    rule,
    (on, run, top) => {
      const prop = (names: string[]): Term[] =>
        names.flatMap((name) => on.field(on.argument(run, site, 0), name, true));
      const [actions, given] = [prop(actionProps), textsOf(on, prop(methodProps))];
      const named = astroActions(file, on, actions);
      if (named.length > 0) return [{ methods: ['POST'], urls: named }];
      const [urls, methods] = [textsOf(on, actions), given.length > 0 ? given : [usual]];
      // A function is a handler. A form that only loads its own page again is no way into anything.
      if (urls.length === 0 && (actions.length > 0 || methods.every((method) => /^get$/i.test(method)))) return [];
      return [fromPage(file, { methods, urls }, top)];
    },
    { label: formLabel },
  );
}

export function astroActions(file: FileScan, on: Evaluator, terms: Term[]): string[] {
  return chainsTo(file, on, terms, 'astro-actions:actions').flatMap(({ steps }) => {
    const names = steps.filter((step) => step !== 'orThrow');
    return names.every((name) => typeof name === 'string') ? `/_actions/${names.join('.')}` : [];
  });
}

export function formLabel({ frame, fact: { text } }: Site): string {
  const fn = outermost(frame)?.fn;
  return [fn && componentLabel(fn.name, fn.unit.path), text.startsWith('<') ? text : `<${text}>`, 'submit']
    .filter(Boolean)
    .join(' ');
}

function outermost(frame: Frame): Frame | undefined {
  return frame.closure && (outermost(frame.closure.environment) ?? frame);
}
