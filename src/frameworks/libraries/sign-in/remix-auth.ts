// Checked against remix-auth 4.2.0.
// Recognised: `authenticate` runs the functions of the named strategy; `isAuthenticated`.
// Not recognised: which step of a sign-in runs which function.
import type { Site, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { addCallbacks, addTask, isAskedFor, joinCallbacks, knownNames, ownerOf } from './callbacks.ts';
import { toSignIn } from './gates.ts';

const library = 'remix-auth';

export const remixAuth: Library = {
  name: library,
  packages: ['remix-auth-form'],
  sorts: [{ sort: 'authenticator', path: ['<remix-auth>.Authenticator#', '$authenticator.use()'] }],
  access: {
    calls: [
      { call: ['$authenticator.*', '<remix-auth>.*'] },
      // These are of version 3.7.0.
      { call: '$authenticator.isAuthenticated', gives: 'null' },
      {
        call: '$authenticator.isAuthenticated',
        when: { '{arg1.failureRedirect}': '.' },
        gives: (call) => call.m.raise(toSignIn(call)),
      },
      { call: '$authenticator.logout', throws: 302 },
    ],
  },
  scan(file) {
    for (const match of file.calls(library, '$authenticator.use'))
      for (const strategy of file.read.values(match, 'arg0')) addStrategy(file, match, strategy);
    for (const match of file.calls(library, '$authenticator.authenticate')) {
      const names = knownNames(file.read.values(match, 'arg0')).map(plainName);
      addTask(file, { ...ownerOf(file, library, match.subject), event: 'authenticate', names }, match);
    }
  },
  join(found) {
    joinCallbacks(found, library, (task, all) => {
      const named = all.filter((callback) => isAskedFor(task, callback));
      // A strategy's own name is only taken from its class's, so it may be another.
      return named.length > 0 ? named : all.filter(({ option }) => option.startsWith('unnamed'));
    });
  },
};

function addStrategy(file: FileScan, match: Match, strategy: Value): void {
  const { flow } = file;
  const maker = makerOf(strategy);
  const sites: readonly Site[] = maker ? [maker.site] : strategy.kind === 'object' ? flow.constructions(strategy) : [];
  const isNamed = match.call.args.cells.length > 1;
  for (const site of sites) {
    const own = maker ? [] : flow.texts(flow.field(strategy, 'name'));
    const byClass = own.length > 0 ? own : [site.fact.text.replace(/^new |Strategy.*/g, '')];
    const names = (isNamed ? knownNames(file.read.values(match, 'arg1')) : byClass).map(plainName);
    const given = site.args.cells.flatMap((cell) => flow.values(cell));
    const functions = maker ? given : [...given, ...flow.field(strategy, 'authenticate')];
    const at = { ...ownerOf(file, library, match.subject), option: isNamed ? 'named' : 'unnamed', names };
    addCallbacks(file, at, functions, site);
  }
}

/** `EmailLinkStrategy` calls itself `email-link`. */
function plainName(name: string): string {
  return name.toLowerCase().replaceAll('-', '');
}
