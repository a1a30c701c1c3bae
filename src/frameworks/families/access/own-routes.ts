// A page may ask one of the application's own routes who the client is. Pages are judged after all other routes.
import { ENTRIES } from '../../engine/findings.ts';
import { RouteTable } from '../requests/route-table.ts';
import type { Invocation } from './machine.ts';
import { refuse } from './rows.ts';
import type { Shape } from './rules.ts';
import { data, textOf, unknown } from './values.ts';
import type { Val } from './values.ts';

/** A request whose URL is `arg0`. Where the route refuses, it gives `refused`, or else throws. */
export function fetchOwnRoute(refused?: Shape): (call: Invocation) => Val {
  return (call) => {
    const { m, text } = call;
    const { found } = m.world;
    const url = textOf(m.narrow(m.shape('arg0', call)));
    const method = textOf(m.narrow(m.shape('arg1.method|=GET', call)));
    m.mayFail();
    if (!url?.startsWith('/') || method === undefined) return data(`${text}()`);
    const { file } = m.at;
    const verdicts = m.askJoin(() =>
      new RouteTable(found.rows(ENTRIES), found.project.manifests.keys())
        .at(method.toUpperCase(), url.replace(/\?.*/, ''), file)
        .map((it) => it.authentication),
    );
    if (verdicts.length > 0 && verdicts.every((it) => it === 'none')) return data(`${text}()`);
    if (verdicts.length === 0 || verdicts.some((it) => it !== 'required'))
      return unknown('unseen', `the answer of ${url}`);
    return refused === undefined ? refuse('throws', call, `${url} asks for credentials`) : m.shape(refused, call);
  };
}
