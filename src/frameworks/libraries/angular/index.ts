// Checked against the types of @angular/core 21.2.28, @angular/common 21.2.28, @angular/router 21.2.28.
// Recognised: templates, inputs and outputs, host listeners, lifecycle hooks, effects, injection by providers,
// `HttpClient`, `Router`, signals.
// Not recognised: what a dialog's `close` gives to `afterClosed`.
import { nameOfId } from '../../../model/symbols.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { providerRows } from '../../families/injection/providers.ts';
import { addSignals } from './signals.ts';
import { addTemplates } from './templates.ts';

const HOOKS = [
  'ngOnChanges',
  'ngOnInit',
  'ngDoCheck',
  'ngAfterContentInit',
  'ngAfterContentChecked',
  'ngAfterViewInit',
  'ngAfterViewChecked',
  'ngOnDestroy',
];

/** What the router and `HttpClient` call on a guard or an interceptor. */
const SERVICE_HOOKS = ['canActivate', 'canActivateChild', 'canDeactivate', 'canMatch', 'intercept'];

/** A constructor with no other calls only sets up its fields, and runs its translated template. */
const DECLARES =
  /^\$\$template|^this\W+<|^this\[|^(?:inject|input|output|model|signal|computed|(?:view|content)Child(?:ren)?)(?:\.required)?$/;

const ROUTERS = ['<@angular/router>.provideRouter', '<@angular/router>.RouterModule.{forRoot,forChild}'];

export const angular: Library = {
  name: 'angular',
  sorts: [
    { sort: 'http', path: '<@angular/common/http>.HttpClient#' },
    { sort: 'router', path: '<@angular/router>.Router#' },
    { sort: 'signal', path: ['<@angular/core>.{signal,model,linkedSignal}()', '<@angular/core>.WritableSignal#'] },
  ],
  entries: [
    {
      call: '<@angular/core>.HostListener',
      category: 'ui_event',
      label: '{decoratedClass} {arg0|=event}',
      trigger: 'host event',
      handlers: 'decorated',
    },
    {
      call: '<@angular/core>.{effect,afterNextRender,afterEveryRender}',
      category: 'lifecycle_hook',
      label: 'effect {handler}',
      trigger: 'render',
      needsOutcome: false,
      handlers: 'arg0',
    },
    ...HOOKS.map((hook) => ({
      call: '<@angular/core>.{Component,Directive,Injectable,Pipe}',
      category: 'lifecycle_hook' as const,
      label: `{decoratedClass}.${hook}`,
      trigger: 'component lifecycle',
      needsOutcome: false,
      handlers: `decoratedClass.prototype.${hook}`,
    })),
    ...SERVICE_HOOKS.map((hook) => ({
      call: '<@angular/core>.Injectable',
      category: 'lifecycle_hook' as const,
      label: `{decoratedClass}.${hook}`,
      trigger: hook === 'intercept' ? 'request' : 'navigation',
      needsOutcome: false,
      handlers: `decoratedClass.prototype.${hook}`,
    })),
  ],
  requests: [
    { call: '$http.{get,post,put,patch,delete,head,options}', url: 'arg0', method: 'member', mayHaveBase: true },
    { call: '$http.request', url: 'arg1', method: 'arg0', mayHaveBase: true },
    { call: '<@angular/common/http>.httpResource', url: 'arg0', mayHaveBase: true },
  ],
  effects: [
    {
      call: '$http.{get,post,put,patch,delete,head,options,jsonp}',
      category: 'external_call',
      target: '{arg0}',
      operation: '{member}',
    },
    { call: '$http.request', category: 'external_call', target: '{arg1}', operation: '{arg0}' },
    {
      call: '$router.{navigate,navigateByUrl}',
      category: 'ui_state_change',
      target: '{arg0.0|arg0}',
      operation: 'navigate',
    },
    { call: '$signal.{set,update}', category: 'ui_state_change', target: 'signal', operation: '{member}' },
  ],
  flows: [
    ...providerRows('<@angular/core>.{NgModule,Component,Directive}', 'arg0.providers'),
    ...providerRows('<@angular/platform-browser>.bootstrapApplication', 'arg1.providers'),
    ...providerRows('<@angular/core>.makeEnvironmentProviders', 'arg0'),
    ...providerRows(ROUTERS, 'arg0.children*.providers'),
    { call: '<@angular/core>.Injectable', from: 'decorated#', to: 'slot(token, decorated)' },
    { call: '<@angular/core>.InjectionToken', from: 'arg1.factory()', to: 'slot(token, result)' },
    { call: '<@angular/core>.forwardRef', from: 'arg0()', to: 'result' },
    { call: '<@angular/core>.inject', from: 'slot(token, arg0)', to: 'result' },
    { call: '<@angular/core>.Inject', from: 'slot(token, arg0)', to: 'decorated' },
  ],
  prepare(feedback) {
    addSignals(feedback);
    addTemplates(feedback);
  },
  scan: addConstructors,
};

/** Components subscribe and fetch in their constructors, and the router or a dialog makes them out of sight. */
function addConstructors(file: FileScan): void {
  for (const match of file.calls('angular', '<@angular/core>.{Component,Directive}')) {
    for (const owner of file.read.values(match, 'decoratedClass')) {
      if (owner.kind !== 'class') continue;
      const symbol = owner.construct.fn.id;
      const frame = file.flow.outsideFrame(owner.construct, owner);
      if (!frame || !symbol.endsWith('.constructor')) continue;
      if (!file.flow.sites(frame).some(({ fact }) => fact.kind === 'call' && !DECLARES.test(fact.text))) continue;
      file.addEntry({
        frame: match.frame,
        line: match.line,
        category: 'lifecycle_hook',
        label: nameOfId(symbol),
        trigger: 'component lifecycle',
        needsOutcome: false,
        handler: { symbol, frames: [frame] },
        rule: 'angular/constructor',
      });
    }
  }
}
