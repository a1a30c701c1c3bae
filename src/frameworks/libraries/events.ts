// Checked against the types of eventemitter2 6.4.9.
// `node:events`, eventemitter2, eventemitter3, emittery, mitt: an emit reaches the listeners of the same emitter and
// name, wildcards included.
// Not recognised: an event whose name is not known reaches no listener but a wildcard.
import type { LibraryRules } from '../../model/rules.ts';

const LISTEN = '{on,once,addListener,prependListener,prependOnceListener}';
const CLASSES = [
  '<node:events>',
  '<node:events>.EventEmitter',
  '<eventemitter*>',
  '<eventemitter*>.EventEmitter*',
  '<@nestjs/event-emitter>.EventEmitter2',
  '<emittery>',
];

export const events: LibraryRules = {
  name: 'events',
  sorts: [
    {
      sort: 'emitter',
      path: [
        ...CLASSES.map((name) => `${name}#`),
        '<mitt>()',
        '<mitt>.Emitter#',
        `$emitter.${LISTEN}()`,
        '$emitter.setMaxListeners()',
      ],
    },
  ],
  publishes: [{ call: '$emitter.{emit,emitAsync,emitSerial}', kind: 'event', key: '{arg0}', payload: 'arg1' }],
  subscribes: [
    { call: `$emitter.${LISTEN}`, kind: 'event', key: '{arg0}', handlers: 'arg1' },
    { call: '$emitter.{many,prependMany}', kind: 'event', key: '{arg0}', handlers: 'arg2' },
    { call: '$emitter.{onAny,prependAny}', kind: 'event', key: '*', handlers: 'arg0' },
  ],
};
