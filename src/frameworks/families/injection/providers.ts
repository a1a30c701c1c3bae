// The rows that dependency injectors share. Each keeps what is bound to a token in its slots named `token`.
import type { FlowRule, Path, Source } from '../../../model/rules.ts';

/** What a provider such as `{ useClass: Disk }` gives. `alias` is its field that names another token. */
export function providedBy(provider: Source, alias: string): Source[] {
  const fields = ['useClass#', 'useValue', 'useFactory()'].map((field) => `${provider}.${field}`);
  return [...fields, `slot(token, ${provider}.${alias})`];
}

/** For a list whose elements are classes, or providers with their token in `provide`. */
export function providerRows(call: Path | Path[], each: Source): FlowRule[] {
  return [
    { call, each, from: 'each#', to: 'slot(token, each)' },
    { call, each, from: providedBy('each', 'useExisting'), to: 'slot(token, each.provide)' },
  ];
}
