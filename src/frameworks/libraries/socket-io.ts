// Checked against the types of socket.io 4.8.4.
// The head of ws.ts says what is not recognised.
import type { LibraryRules } from '../../model/rules.ts';

const handler = { category: 'websocket_handler', trigger: 'Socket.IO' } as const;

export const socketIo: LibraryRules = {
  name: 'socket.io',
  sorts: [
    { sort: 'server', path: ['<socket.io>()', '<socket.io>.listen()', '<socket.io>.{Server,Namespace}#'] },
    { sort: 'server', path: ['$server.sockets', '$server.{of,use,on,listen,attach}()'] },
    {
      sort: 'socket',
      path: ['$server.{on,once,use}@0', '<socket.io>.Socket#', '$socket.on()', '$server.{get,fetchSockets}()'],
    },
    {
      sort: 'socket',
      path: ['<socket.io-client>()', '<socket.io-client>.{io,connect}()', '<socket.io-client>.Socket#'],
    },
    {
      sort: 'audience',
      path: ['$server', '$socket', '<socket.io>.BroadcastOperator#', '<@socket.io/redis-emitter>.Emitter#'],
    },
    {
      sort: 'audience',
      path: ['$audience.{to,in,except,timeout,compress}()', '$audience.{broadcast,volatile,local,nsp}'],
    },
  ],
  entries: [
    {
      ...handler,
      call: ['$server.{on,once}', '$socket.{on,once}'],
      unless: { '{arg0}': '^(error|connect_error|new_namespace)$' },
      label: 'socket {arg0|=(computed)}',
      handlers: 'arg1',
    },
    { ...handler, call: '$socket.onAny', label: 'socket *', handlers: 'arg0' },
  ],
  harmless: [
    '$audience.{join,leave,socketsJoin,socketsLeave,disconnectSockets,adapter,onAny*,offAny*,open}',
    '$audience.{rooms,sockets,io,conn,engine,handshake,request,data,client}.*',
  ],
  effects: [
    { call: '$audience.{emit,emitWithAck}', category: 'websocket_send', target: '{arg0}', operation: 'emit' },
    { call: '$audience.send', category: 'websocket_send', target: 'message', operation: 'emit' },
  ],
};
