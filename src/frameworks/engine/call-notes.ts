// What a rule learns about a library call while solving, kept for the scan of the file that the call is written in.
import type { FlowBuilder, LibraryCall } from '../../flow/api.ts';
import { addTo } from '../../model/collections.ts';
import type { FileScan } from './file-scan.ts';

/** A note is plain data and the solver's objects, as an item of any shared list is. */
export class CallNotes<Note> {
  private readonly flow: FlowBuilder;

  constructor(flow: FlowBuilder) {
    this.flow = flow;
  }

  add(call: LibraryCall, note: Note): void {
    if (!this.flow.inTests) this.flow.shared(this, call.site.frame.fn.unit.path).add([call, note]);
  }

  /** In the order of the file's calls. */
  in(file: FileScan): [LibraryCall, Note[]][] {
    const byCall = new Map<LibraryCall, Note[]>();
    for (const [call, note] of this.flow.shared<[LibraryCall, Note]>(this, file.path).items) addTo(byCall, call, note);
    const calls = byCall.size > 0 ? file.libraryCalls.filter((call) => byCall.has(call)) : [];
    return calls.map((call) => [call, byCall.get(call) ?? []]);
  }
}
