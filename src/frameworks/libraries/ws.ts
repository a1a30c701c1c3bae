// Checked against the types of @types/ws 8.18.2.
// ws, Socket.IO, `WebSocket`: handlers by event; sends and emits.
// Not recognised: an emit is not joined to the other side's handler.
import type { LibraryRules } from '../../model/rules.ts';

const handler = { category: 'websocket_handler', trigger: 'WebSocket', handlers: 'arg1' } as const;

export const ws: LibraryRules = {
  name: 'ws',
  sorts: [
    { sort: 'server', path: ['<ws>.{Server,WebSocketServer}#', '<ws>.WebSocket.Server#', '$server.on()'] },
    { sort: 'socket', path: ['<ws>#', '<ws>.WebSocket#', '<global>.WebSocket#', '$socket.on()'] },
    // A library's collection stands for its elements.
    { sort: 'socket', path: ['$server.{on,once,handleUpgrade}@0', '$server.clients', '$server.clients.forEach@0'] },
  ],
  entries: [
    { ...handler, call: '$server.{on,once}', when: { '{arg0}': '^connection$' }, label: 'ws connection' },
    {
      ...handler,
      call: '$socket.{on,once,addEventListener}',
      when: { '{arg0}': '^(message|open|close)$' },
      label: 'ws {arg0}',
    },
  ],
  harmless: ['$socket.{pong,terminate,pause,resume}'],
  effects: [{ call: '$socket.send', category: 'websocket_send', operation: 'send' }],
};
