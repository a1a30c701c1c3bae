// What JSX and templates have in common, whichever library renders them.
import { isComponent } from '../../model/extensions.ts';
import type { Library } from '../engine/library.ts';
import { addHandlers, scanHandlers } from '../families/components/handlers.ts';
import { prepareInstances, scanSetup } from '../families/components/instances.ts';

export const components: Library = {
  name: 'components',
  // Neither needs an import.
  always: true,
  prepare: prepareInstances,
  scan(file) {
    scanHandlers(file);
    if (isComponent(file.path)) scanSetup(file);
  },
  join: addHandlers,
};
