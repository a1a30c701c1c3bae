import type { Recognition } from '../../engine/recognition.ts';
import { routerOf } from './rows.ts';
import { registrationOf } from './routers.ts';

/** `router.param('id', load)` runs before each of the router's routes that has `:id` in its path. */
export function addParameterHandlers(cx: Recognition, library: string): void {
  for (const match of cx.calls(library, '$router.param')) {
    const values = cx.read.values(match, 'arg1');
    for (const name of cx.read.texts(match, '{arg0}')) {
      const covers = (path: string): boolean => [...path.matchAll(/:(\w+)/g)].some(([, own]) => own === name);
      routerOf(cx, match.subject).uses.push({ ...registrationOf(match, ''), values, anyOrder: true, covers });
    }
  }
}
