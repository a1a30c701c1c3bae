import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

test('React handlers behind one shared button keep their own outcomes', async () => {
  const { leads } = await behaviourOf({
    'button.tsx': `export function Button({ onPress }) { return <button onClick={onPress} />; }`,
    'cart.tsx': `import React, { createContext, useCallback, useContext, useEffect, useMemo, useRef, useState } from 'react';
      import { useNavigate } from 'react-router-dom';
      import { useRouter } from 'next/navigation';
      import { Button } from './button';
      const Api = createContext(null);
      export function App() {
        const api = useMemo(() => ({ pay: () => fetch('/api/pay?now', { method: 'POST' }) }), []);
        return <Api.Provider value={api}><Cart /></Api.Provider>;
      }
      function Cart() {
        const [open, setOpen] = useState(false);
        const navigate = useNavigate();
        const router = useRouter();
        const { pay } = useContext(Api);
        const later = useRef(() => router.push('/login'));
        const submit = useCallback(() => { pay(); navigate('/thanks'); }, []);
        function load() { later.current(); }
        useEffect(load, []);
        return <form onSubmit={submit}><Button onPress={() => setOpen(true)} /></form>;
      }
      export class Clock extends React.Component { componentDidMount() { this.setState({}); } }
      export class Plain { componentDidMount() {} }`,
  });
  expect(leads).toEqual({
    'Cart <form> onSubmit': ['external_call /api/pay POST', 'ui_state_change /thanks navigate'],
    'Cart <Button> onPress': ['ui_state_change state set'],
    'effect Cart.load': ['ui_state_change /login navigate'],
    'Clock.componentDidMount': ['ui_state_change state set'],
  });
});

test('Angular host listeners and lifecycle hooks reach injected clients', async () => {
  const { entries, leads } = await behaviourOf({
    'page.ts': `import { Component, HostListener, inject } from '@angular/core';
      import { HttpClient } from '@angular/common/http';
      import { Router } from '@angular/router';
      @Component({})
      class Page {
        private router = inject(Router);
        constructor(private http: HttpClient) {}
        ngOnInit() { this.http.get('/api/user').subscribe(); }
        @HostListener('window:keydown') close() { this.router.navigate(['/home', 'tab']); }
      }
      class Plain { ngOnInit() {} }`,
  });
  expect(entries).toEqual(['lifecycle_hook Page.ngOnInit', 'ui_event Page window:keydown']);
  expect(leads).toEqual({
    'Page.ngOnInit': ['external_call /api/user GET'],
    'Page window:keydown': ['ui_state_change /home navigate'],
  });
});

test('a lazy component receives its props', async () => {
  const { leads } = await behaviourOf({
    'app.tsx': `import { lazy } from 'react';
      const Dialog = lazy(() => import('./dialog'));
      export const App = () => <Dialog onDone={() => fetch('/done')} />;`,
    'dialog.tsx': `export default function Dialog({ onDone }) { return <a onClick={onDone} />; }`,
  });
  expect(leads).toEqual({ 'App <Dialog> onDone': ['external_call /done'] });
});

test('an effect that touches the world is traced, and one that does not raises no question', async () => {
  const { graph, leads } = await behaviourOf({
    'page.tsx': `import { useEffect } from 'react';
      import { useDispatch } from 'react-redux';
      const useAppDispatch = useDispatch.withTypes();
      function title() { return 'Orders'; }
      export function Heading() { useEffect(() => { document.title = title(); }, []); return null; }
      export function Orders() {
        const dispatch = useAppDispatch();
        useEffect(() => { fetch('/orders').then(() => dispatch({})); }, []);
        return <a onClick={() => {}} />;
      }`,
    'panel.ts': `import { Component, effect } from '@angular/core';
      @Component({})
      export class Panel { ngOnInit() {} save = effect(() => localStorage.setItem('open', '1')); }`,
  });
  expect(Object.values(leads).filter((outcomes) => outcomes.length > 0)).toEqual([
    ['external_call /orders', 'ui_state_change state dispatch'],
    ['cache_mutation open setItem'],
  ]);
  expect(graph.validation.orphan_entry_points).toEqual([]);
  expect(graph.validation.graph_gaps).toEqual([]);
});
