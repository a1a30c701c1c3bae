// The parts of the pinned client that know the binary form of a tree. The package does not export them.
export { RemoteNode, RemoteSourceFile } from '../../../node_modules/typescript/dist/api/node/node.js';
export * from '../../../node_modules/typescript/dist/api/node/protocol.js';
export { Wtf8Decoder } from '../../../node_modules/typescript/dist/api/node/wtf8.js';
