// A loader runs its batch function where something is loaded, not where it is made, which is mostly for every request.
import type { Library } from '../engine/library.ts';

export const dataloader: Library = {
  name: 'dataloader',
  packages: ['dataloader'],
  prepare(feedback) {
    const { flow } = feedback;
    feedback.onCall('dataloader', '<dataloader>', (_, record) => flow.returnsNoWrapper(record));
    feedback.onCall('dataloader', '<dataloader>().{load,loadMany}', ({ site }, _, { call }) =>
      flow.link(site, call?.args.cells[0], [], 'batch'),
    );
  },
  scan(file) {
    for (const match of file.calls('dataloader', '<dataloader>')) file.handlers(match, 'arg0');
  },
};
