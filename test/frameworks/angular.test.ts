import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';
import { openProject } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';

const hit = (name: string) => `fetch('https://${name}.example')`;
const calls = (...names: string[]) => names.map((name) => `external_call ${name}.example`);
const CORE =
  `import { Component, Directive, EventEmitter, Injectable, InjectionToken, Input, NgModule, OnInit, Output, Pipe,
  computed, inject, input, model, output, signal } from '@angular/core';`.replace('\n', '');

const HARBOUR = {
  'package.json': '{ "private": true, "dependencies": { "@angular/core": "21.0.0" } }',
  'index.html': '<html><body><app-dock></app-dock></body></html>',
  'main.ts': `import { bootstrapApplication } from '@angular/platform-browser';
    import { provideRouter } from '@angular/router';
    import { Dock, HORN, LAMP } from './dock/dock.component';
    import './parts';
    bootstrapApplication(Dock, { providers: [
      { provide: HORN, useValue: () => ${hit('horn')} },
      provideRouter([{ path: '', children: [{ path: 'a', loadComponent: () => import('./buoy'), providers: [{ provide: LAMP, useValue: () => ${hit('lamp')} }] }] }]),
    ] });`,
  'dock/quay.html': `<h1 [title]="heading()">{{ tide | depth: 2 }}</h1>
<button (click)="moor($event)">Moor</button>
<app-crane #crane [rope]="pull" [load]="cargo" [reach]="swing" (lifted)="$event.land()" (done)="stow()" [(angle)]="angle" />
<a (click)="crane.park()"></a>
<i *ngFor="let boat of boats; trackBy: byName" (click)="boat.sail()"></i>
@for (buoy of buoys(); track buoy) { <b (click)="buoy?.ring()"></b> } @empty { {{ none() }} }
@if (pilot | async; as default) { <u (click)="default.board()"></u> } @else { <p appGlow (lit)="horn()"></p> }
@let first = boats[0];
@switch (tide) { @case (1) { <em (click)="first.sail(); lamp()"></em> } }
@defer (when ready()) { <old-shed /> }
<ng-template #row let-job><q (click)="job()"></q></ng-template>
<ng-container *ngTemplateOutlet="row; context: { $implicit: pull }" />
<s *ngIf="tide &amp;&amp; calm() as moor" (click)="moor"></s> <p appGlowing (lit)="stow()">forgotten</p>
`.replaceAll('\n', '\r\n'),
  'dock/dock.component.ts': `${CORE}
    import { HttpClient } from '@angular/common/http';
    import { Crane, Depth, Glow, Sheds } from '../parts';
    export const HORN = new InjectionToken('horn'), LAMP = new InjectionToken('lamp');
    @Injectable() export class Berths {
      constructor(private http: HttpClient) {}
      take() { return this.http.post('https://berth.example', {}); }
    }
    @Component({ selector: 'app-dock', templateUrl: 'quay.html', imports: [Crane, Depth, Glow, Sheds] })
    export class Dock implements OnInit {
      constructor(private berths: Berths) {}
      horn = inject(HORN); lamp = inject(LAMP);
      boats = [{ sail: () => ${hit('sail')} }];
      all = signal([{ ring: () => ${hit('ring')} }]);
      buoys = computed(() => this.all());
      pilot = Promise.resolve({ board: () => ${hit('board')} });
      cargo = { weigh: () => ${hit('weigh')} };
      pull = () => ${hit('pull')};
      swing = () => ${hit('swing')};
      set angle(value: number) { ${hit('angle')}; }
      get tide() { return 1; }
      ngOnInit() {}
      heading() {} none() {} ready() {} calm() {} byName() {}
      moor(event: Event) { this.berths.take(); }
      stow() { ${hit('stow')}; }
      forgotten() {}
    }`,
  'buoy.ts': `${CORE} @Component({ template: '{{ bob() }}' }) export default class Buoy { bob() {} drift() {} }`,
  'parts.ts': `${CORE}
    @Component({
      selector: 'app-crane',
      template: \`<a (click)="rope()"></a><b (click)="load().weigh()"></b>
        <i (click)="lift()"></i><u (click)="finished.emit()"></u><s (click)="angle.set(1)"></s><q (click)="arm()"></q>\`,
      host: { '(keyup.enter)': 'park()', '[class.busy]': 'isBusy()', role: 'img' },
    })
    export class Crane {
      @Input() rope; load = input.required(); angle = model(0);
      @Input() set reach(arm) { this.arm = arm; }
      @Output() lifted = new EventEmitter(); finished = output({ alias: 'done' });
      lift() { this.lifted.emit({ land: () => ${hit('lifted')} }); }
      park() { ${hit('park')}; }
      isBusy() {}
      rust() {}
    }
    @Directive({ selector: 'p[appGlow]:not([dim])', host: { '(focus)': 'lit.emit()' } })
    export class Glow { @Output() lit = new EventEmitter(); }
    @Pipe({ name: 'depth' }) export class Depth { transform(value: number) { return value; } }
    @Component({ selector: 'old-shed', template: 'mail@shed {{ \\'a\\' + label() }}' }) export class Shed { label() {} }
    @Component({ selector: 'old-shed', template: '' }) export class OtherShed {}
    @NgModule({ declarations: [Shed], exports: [Shed] }) export class Sheds {}
    @Component({ selector: 'app-wreck', template: '<a (click)="sink()"></a>' })
    export class Wreck implements OnInit { ngOnInit() {} sink() {} }`,
};

test('an event in a template leads through inputs, outputs, references and blocks', async () => {
  const { leads, graph } = await behaviourOf(HARBOUR);
  expect(leads).toMatchObject({
    'QuayTemplate <button> onClick': ['external_call berth.example POST'],
    'QuayTemplate <app-crane> onLifted': calls('lifted'),
    'QuayTemplate <a> onClick': calls('park'),
    'QuayTemplate <i> onClick': calls('sail'),
    'QuayTemplate <b> onClick': calls('ring'),
    'QuayTemplate <u> onClick': calls('board'),
    'QuayTemplate <em> onClick': calls('lamp', 'sail'),
    'QuayTemplate <q> onClick': calls('pull'),
    'QuayTemplate <s> onClick': [],
    'Crane <a> onClick': calls('pull'),
    'Crane <b> onClick': calls('weigh'),
    'Crane <i> onClick': calls('lifted'),
    'Crane <u> onClick': calls('stow'),
    'Crane <s> onClick': [...calls('angle'), 'ui_state_change signal set'],
    'Crane <q> onClick': calls('swing'),
    'Crane <host> onKeyup.enter': calls('park'),
    'Glow <host> onFocus': calls('horn'),
  });
  expect(graph.entry_points.find(({ label }) => label === 'QuayTemplate <button> onClick')).toMatchObject({
    category: 'ui_event',
    file: 'dock/quay.html',
    line: 2,
  });
});

const DEAD_CLASSES = ['OtherShed', 'Wreck', 'Wreck.ngOnInit', 'Wreck.sink'];

async function edgesOf(map) {
  const { edges } = await map.graph.export();
  return edges.map(({ from, to, kind, line }) => `${from} ${kind} ${to} ${line}`);
}

async function unusedIn(map) {
  return (await map.analysis.unused()).unused.map(({ name }) => name);
}

test('a template renders by selector, calls pipes, and leaves only dead code unused', async () => {
  const map = await openProject(HARBOUR);
  expect((await map.runtime.index()).warnings).toEqual([]);
  const edges = await edgesOf(map);
  expect(edges.filter((edge) => edge.includes(' render '))).toEqual([
    'dock/quay.html::QuayTemplate render parts.ts::Crane 3',
    'dock/quay.html::QuayTemplate render parts.ts::Glow 7',
    'dock/quay.html::QuayTemplate render parts.ts::Shed 10',
  ]);
  expect(edges).toEqual(
    expect.arrayContaining([
      'dock/quay.html::QuayTemplate call parts.ts::Depth.transform 1',
      'dock/quay.html::QuayTemplate call dock/dock.component.ts::Dock.calm 13',
      'parts.ts::Crane.<host> call parts.ts::Crane.isBusy 6',
      'parts.ts::Shed.<template> call parts.ts::Shed.label 20',
    ]),
  );
  expect(await unusedIn(map)).toEqual(['Buoy.drift', 'Dock.forgotten', 'Crane.rust', ...DEAD_CLASSES]);
});

test('an index that follows edits to templates equals a fresh one, and a broken template stays out of sight', async () => {
  const map = await openProject(HARBOUR);
  const files = { ...HARBOUR };
  const change = async (changes: Record<string, string>) => {
    await map.runtime.index();
    writeFiles(map.root, changes);
    Object.assign(files, changes);
  };
  await change({ 'dock/quay.html': `\n${HARBOUR['dock/quay.html'].replace('none()', 'forgotten()')}` });
  await change({ 'parts.ts': HARBOUR['parts.ts'].replace('"lift()"', '"rust()"') });
  expect(await unusedIn(map)).toEqual(['Buoy.drift', 'Dock.none', 'Crane.lift', ...DEAD_CLASSES]);
  const { symbols, edges } = await (await openProject(files)).graph.export();
  expect(await map.graph.export()).toMatchObject({ symbols, edges });

  await change({
    'dock/quay.html': '<p>\n{{ none() }}</b>',
    'parts.ts': HARBOUR['parts.ts'].replace('"lift()"', '"lift(]"'),
  });
  expect((await map.runtime.index()).warnings).toEqual([
    expect.stringMatching(/^dock\/quay.html: line 2: not read in full: Unexpected closing tag "b"/),
    expect.stringMatching(/^parts.ts: line 5: not read in full: Parser Error/),
  ]);
  const unused = await unusedIn(map);
  expect(unused).toContain('Dock.forgotten');
  expect(unused.filter((name) => /none|lift/.test(name))).toEqual([]);
});

test('an edit that a template may notice is refused', async () => {
  const map = await openProject(HARBOUR);
  const verdicts = [];
  for (const operation of [
    { op: 'rename', symbol: 'Dock.moor', to: 'tie' },
    { op: 'rename', symbol: 'Crane.isBusy', to: 'isIdle' },
    { op: 'rename', symbol: 'Crane.set reach', to: 'span' },
    { op: 'delete', symbol: 'Shed.label' },
    { op: 'rename', symbol: 'Depth', to: 'Fathoms' },
    { op: 'delete', symbol: 'Crane.rust' },
  ] as const)
    verdicts.push((await map.edit.verify(operation)).ok);
  expect(verdicts).toEqual([false, false, false, false, true, true]);
});
