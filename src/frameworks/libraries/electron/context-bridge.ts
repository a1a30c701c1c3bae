// `contextBridge.exposeInMainWorld('api', object)` in an Electron preload script makes `window.api` that object.
import { libraryMember } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

export function addContextBridge(feedback: Feedback): void {
  const { flow } = feedback;
  flow.expectFieldsNamedBy(/^exposeInMainWorld$/);
  feedback.onCall('electron', '$electron.contextBridge.exposeInMainWorld', ({ args }) => {
    const [keys, exposed] = args.cells;
    flow.watchTexts(keys, (key) => {
      for (const host of [flow.globals, libraryMember(flow.globals, 'window')]) {
        if (host) flow.connect(exposed, flow.writable(host, key));
      }
    });
  });
}
