import { expect, test } from 'vitest';
import { NEXT_PAGE, NEXT_ROUTE, verdictsIn } from './web-support.ts';

const MEMBER = `
  import { cookies } from 'next/headers';
  import { redirect } from 'next/navigation';
  export async function member() { return (await cookies()).get('session')?.value ?? null; }
  export async function mustBeMember() { if (!(await member())) redirect('/enter'); }`;

test('middleware is followed with the path and the method of each route', async () => {
  const verdicts = await verdictsIn(['next'], {
    'proxy.ts': `
      import { NextResponse } from 'next/server';
      export function proxy(request) {
        const { pathname } = request.nextUrl;
        if (pathname === '/moved') return NextResponse.rewrite(new URL('/moved?again', request.url));
        if (pathname === '/lobby' || (pathname === '/api/boats' && request.method === 'GET')) return;
        if (request.cookies.has('session')) return NextResponse.next();
        if (pathname.startsWith('/api')) return NextResponse.json({}, { status: 401 });
        if (pathname === '/masked') return NextResponse.rewrite(new URL('/lobby', request.url));
        const url = request.nextUrl.clone();
        url.pathname = '/lobby';
        return NextResponse.redirect(url);
      }`,
    'app/actions.ts': `'use server'; export async function ring() {}`,
    'app/lobby/page.tsx': NEXT_PAGE,
    'app/moved/page.tsx': NEXT_PAGE,
    'app/masked/page.tsx': NEXT_PAGE,
    'app/docks/[dock]/page.tsx': NEXT_PAGE,
    'app/api/boats/route.ts': `${NEXT_ROUTE} export const POST = GET;`,
  });
  expect(verdicts).toEqual({
    // It can be posted to the lobby.
    ring: 'optional',
    'GET /lobby': 'none',
    'GET /moved': 'none',
    'GET /masked': 'required',
    'GET /docks/:dock': 'required',
    'GET /api/boats': 'none',
    'POST /api/boats': 'required',
  });
});

test('pages, data functions, API routes and actions refuse in their own ways', async () => {
  const verdicts = await verdictsIn(['next'], {
    'member.ts': MEMBER,
    'app/log/page.tsx': `
      import { mustBeMember } from '../../member.ts';
      export default async function Page() { await mustBeMember(); return null; }`,
    'app/news/page.tsx': `
      import { member } from '../../member.ts';
      export default async function Page() { return <p>{await member()}</p>; }`,
    'app/chart/page.tsx': `
      import { Suspense } from 'react';
      import { mustBeMember } from '../../member.ts';
      export async function Chart() { await mustBeMember(); return null; }
      export default function Page() { return <Suspense><Chart /></Suspense>; }`,
    'app/board/page.tsx': `
      import { Chart } from '../chart/page.tsx';
      async function Tides() { return null; }
      export default function Page() { return <main><Tides /><Chart /></main>; }`,
    'app/old/page.tsx': `
      import { redirect } from 'next/navigation';
      export default function Page() { redirect('/news'); }`,
    'app/crew/layout.tsx': `
      import { mustBeMember } from '../../member.ts';
      export default async function Layout({ children }) { await mustBeMember(); return children; }`,
    'app/crew/roster/page.tsx': NEXT_PAGE,
    'app/crew/map/page.tsx': `'use client'; ${NEXT_PAGE}`,
    'app/actions.ts': `
      'use server';
      import { unstable_rethrow } from 'next/navigation';
      import { member, mustBeMember } from '../member.ts';
      export async function moor() { await mustBeMember(); }
      export async function rig() { try { await mustBeMember(); } catch (error) { unstable_rethrow(error); } }
      export async function drift() { try { await mustBeMember(); } catch {} }
      export async function paint() { if (!(await member())) return { error: 'Who are you?' }; return { ok: true }; }
      export async function hail(form) { if (!form.get('name')) return { error: 'No name' }; return { ok: true }; }`,
    'pages/cabin.tsx': `
      export const getServerSideProps = ({ req }) =>
        req.cookies.session ? { props: {} } : { redirect: { destination: '/', permanent: false } };
      ${NEXT_PAGE}`,
    'pages/deck.tsx': `
      export const getServerSideProps = ({ req }) => ({ props: { known: Boolean(req.cookies.session) } });
      ${NEXT_PAGE}`,
    'pages/api/sails.ts': `export default (req, res) => { if (!req.headers.authorization) return res.status(401).end(); res.json({}); };`,
    'pages/api/wind.ts': `export default (req, res) => { if (!req.query.day) return res.status(400).end(); res.json({}); };`,
  });
  expect(verdicts).toEqual({
    'GET /log': 'required',
    'GET /news': 'optional',
    'GET /chart': 'required',
    'GET /board': 'unknown',
    'GET /old': 'none',
    // The page is rendered beside its layout, and what it renders is sent with the redirect.
    'GET /crew/roster': 'unknown',
    'GET /crew/map': 'required',
    moor: 'required',
    rig: 'required',
    drift: 'optional',
    paint: 'required',
    hail: 'none',
    'GET /cabin': 'required',
    'GET /deck': 'optional',
    'ALL /api/sails': 'required',
    'ALL /api/wind': 'none',
  });
});

test('an action of next-safe-action runs the middleware of its own client', async () => {
  const verdicts = await verdictsIn(['next'], {
    'member.ts': MEMBER,
    'clients.ts': `
      import { createSafeActionClient } from 'next-safe-action';
      import { member } from './member.ts';
      export const anyone = createSafeActionClient();
      export const known = anyone.use(async ({ next }) => next({ ctx: { who: await member() } }));
      export const members = known.use(({ ctx, next }) => { if (!ctx.who) throw new Error('No'); return next(); });`,
    'app/actions.ts': `
      'use server';
      import { anyone, known, members } from '../clients.ts';
      export const wave = anyone.action(async () => 1);
      export const greet = known.action(async ({ ctx }) => ctx.who);
      export const board = known.action(async ({ ctx }) => { if (!ctx.who) throw new Error('No'); });
      export const steer = members.inputSchema({}).action(async () => 1);`,
  });
  expect(verdicts).toEqual({ wave: 'none', greet: 'optional', board: 'required', steer: 'required' });
});
