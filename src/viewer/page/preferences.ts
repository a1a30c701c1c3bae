// The reader's own choices. They stay in the browser and out of links.
import type { Place } from '../../model/outcome-graph.ts';
import type { MapPart } from '../data.ts';
import { editorLink, EDITORS } from '../editors.ts';
import { box, element, option } from './dom.ts';
import { fileName } from './labels.ts';

export class Preferences {
  readonly element: HTMLElement;
  readonly #editor = element('select', {}, ...Array.from(EDITORS, ([id, { name }]) => option(id, name)));
  readonly #root = element('input', { type: 'text', spellcheck: false });

  constructor({ editor, root }: MapPart, onChange: () => void) {
    const theme = element('select', {}, option('', 'As the system'), option('light', 'Light'), option('dark', 'Dark'));
    const applyTheme = (): void => void (document.documentElement.style.colorScheme = theme.value);
    remember(this.#editor, `editor ${editor}`, editor, onChange);
    remember(this.#root, `root ${root}`, root, onChange);
    remember(theme, 'theme', '', applyTheme);
    applyTheme();
    const field = (name: string, control: HTMLElement): HTMLElement => {
      control.ariaLabel = name;
      return element('label', {}, name, control);
    };
    const form = box(
      'popup',
      field('Editor', this.#editor),
      field('Project folder', this.#root),
      field('Theme', theme),
    );
    const menu = element('details', { className: 'preferences' }, element('summary', {}, 'Settings'), form);
    addEventListener('pointerdown', ({ target }) => (menu.open &&= menu.contains(target as Node)));
    addEventListener('keydown', ({ key }) => (menu.open &&= key !== 'Escape'));
    this.element = menu;
  }

  link(place: Place, shown: 'path' | 'name' = 'path'): HTMLElement {
    const { file, line } = place;
    const href = editorLink(this.#editor.value, this.#root.value, file, line);
    const title = `Open ${file} in ${EDITORS.get(this.#editor.value)?.name ?? 'the editor'}`;
    return element('a', { className: 'place', href, title }, `${shown === 'name' ? fileName(place) : file}:${line}`);
  }
}

function remember(
  control: HTMLInputElement | HTMLSelectElement,
  name: string,
  initial: string,
  onChange: () => void,
): void {
  const key = `chain-map ${name}`;
  control.value = withStorage((storage) => storage.getItem(key)) ?? initial;
  control.addEventListener('change', () => {
    withStorage((storage) => storage.setItem(key, control.value));
    onChange();
  });
}

/** A browser may deny storage to a local file. A choice then lasts until the page is closed. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
