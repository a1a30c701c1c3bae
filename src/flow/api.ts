// All that code outside src/flow may know of it. A rule extends the flow through a `FlowBuilder` while it is solved,
// and reads it through a `FlowReader`. Whatever solving changes is behind a method, so that each read can be recorded.
export type { FlowBuilder, OutsideCall, SharedList } from './api/builder.ts';
export type { Binding, FlowReader, OwnField } from './api/reader.ts';
export type * from './api/views.ts';
export type { LibraryNames } from './core/program.ts';
export type { Messages, Sender, Sent, Specialised, Specialiser } from './specialise/messages.ts';
export { Flow } from './api/solve.ts';
export type { CloneGraph } from './results/clone-graph.ts';
export type { Marking } from './results/marks.ts';
export { Input, Inputs, Memo, Memos, reuseEqual, unnoted } from './replay/memo.ts';
export { isEqual } from './replay/reading.ts';
export { Unrepeatable } from './replay/schedule.ts';
export { isArray, libraryExport, libraryInstance, libraryMember, libraryValue, projectReceiver } from './api/values.ts';
export { NameResolver, type Resolved } from './names/resolver.ts';
export { type FoundSymbol, SymbolFinder } from './names/symbol-finder.ts';
export { FileResults } from './results/by-file.ts';
export { GLOBAL_OBJECT } from './rules/modules.ts';
export { HOLE } from './rules/strings.ts';
