// A request runs only its own part of a route that takes many.
import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

const OPTIONS = (table: string) => `{
  providers: [Credentials({ authorize: () => write('${table}_passwords') })],
  callbacks: { signIn: () => write('${table}_arrivals'), session: () => write('${table}_visits') },
  events: { signOut: () => write('${table}_exits') },
}`;
const HEAD = `
  import NextAuth from 'next-auth';
  import Credentials from 'next-auth/providers/credentials';
  import { write } from '../../../db.ts';`;

test('a request with a known method and path leaves out the other branches of its route', async () => {
  const sends = {
    Session: `fetch('/api/made/session')`,
    Token: `fetch('/api/made/csrf')`,
    Out: `fetch('/api/made/signout', { method: 'POST' })`,
    Back: `fetch('/api/made/callback/session')`,
    In: `fetch('/api/made/callback/credentials', { method: 'POST' })`,
    LateSession: `fetch('/api/late/session')`,
    LateAny: 'fetch(`/api/late/${event.target.name}`)',
    LateIn: `fetch('/api/late/callback/credentials', { method: 'POST' })`,
    Read: `fetch('/api/pots')`,
    Drop: `fetch('/api/pots', { method: 'DELETE' })`,
    Either: `fetch('/api/pots', { method: event.shiftKey ? 'DELETE' : 'PUT' })`,
    Remote: `fetch('/api/remote', { method: 'POST' })`,
  };
  const { leads } = await routesOf({
    'package.json': '{ "private": true, "dependencies": { "next": "15.0.0" } }',
    'db.ts': DATABASE,
    'pages/api/made/[...all].ts': `${HEAD} export default NextAuth(${OPTIONS('made')});`,
    'pages/api/late/[...all].ts': `${HEAD}
      const options = () => (${OPTIONS('late')});
      const serve = (req, res) => NextAuth(req, res, options());
      export default async function handler(req, res) {
        await write('hits');
        return serve(req, res);
      }`,
    'pages/api/pots.ts': `
      import { write } from '../../db.ts';
      export default async function handler(req, res) {
        await write('hits');
        switch (req.method) {
          case 'PUT':
            return write('glazes');
          case 'DELETE':
            return write('pots');
        }
      }`,
    'pages/api/remote.ts': `
      import { write } from '../../db.ts';
      export default function handler(req) {
        if (req.body.method === 'DELETE') return write('calls');
      }`,
    'buttons.tsx': Object.entries(sends)
      .map(([name, send]) => `export const ${name} = () => <button onClick={(event) => ${send}} />;`)
      .join('\n'),
  });
  const tables = (label: string) => leads[label]?.flatMap((it) => /^data_mutation (\w+)/.exec(it)?.[1] ?? []).join(' ');
  expect(Object.fromEntries(Object.keys(sends).map((it) => [it, tables(`${it} <button> onClick`) ?? '']))).toEqual({
    Session: 'made_visits',
    Token: '',
    Out: 'made_exits',
    Back: 'made_arrivals made_visits',
    In: 'made_arrivals made_exits made_passwords made_visits',
    LateSession: 'hits late_visits',
    LateAny: 'hits late_arrivals late_visits',
    LateIn: 'hits late_arrivals late_exits late_passwords late_visits',
    Read: 'hits',
    Drop: 'hits pots',
    Either: 'glazes hits pots',
    Remote: 'calls',
  });
  expect(tables('ALL /api/late/*')).toBe('hits late_arrivals late_exits late_passwords late_visits');
  expect(tables('ALL /api/pots')).toBe('glazes hits pots');
});
