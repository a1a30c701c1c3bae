import { counted } from '../../model/plain-text.ts';
import { Atlas } from './atlas.ts';
import { cataloguesOf } from './catalogues.ts';
import { box, button, element, selectionLink, span } from './dom.ts';
import { Preferences } from './preferences.ts';
import { Sidebar } from './sidebar.ts';
import { Stage } from './stage.ts';
import { adjust, followState } from './state.ts';
import { titleOf } from './toolbar.ts';

const atlas = new Atlas();
const preferences = new Preferences(atlas.map, () => adjust({}));
const stage = new Stage(atlas, preferences);
const sidebar = new Sidebar(
  cataloguesOf(atlas),
  atlas.entries.some(({ evidence }) => evidence),
  () => stage.canvas.focus(),
);

document.body.append(box('page', header(), sidebar.element, stage.element));
addEventListener('keydown', handleShortcut);
followState((state) => {
  const selection = stage.show(state);
  const { entry, target, finding } = selection;
  sidebar.show(state, { entry: entry?.key, target: target?.key, finding: finding?.key });
  document.title = `${titleOf(selection)} · ${atlas.map.product}`;
});

function header(): HTMLElement {
  const { product, generatedAt } = atlas.map;
  const summary = `${counted(atlas.entries.length, 'entry point')} · ${counted(atlas.pathways.length, 'pathway')} · mapped on ${generatedAt.slice(0, 10)}`;
  const legend = box(
    'legend',
    span('key entry', 'entry point'),
    span('key function', 'function'),
    span('key fan-out', 'fan-out'),
    span('key request', 'request'),
    span('key target data_mutation', 'outcome'),
    span('key doubtful', 'uncertain'),
  );
  return element(
    'header',
    {},
    element('h1', {}, selectionLink({}, product)),
    span('muted summary', summary),
    legend,
    copyButton(),
    preferences.element,
  );
}

function copyButton(): HTMLElement {
  const say = (text: string): void => {
    copy.textContent = text;
    setTimeout(() => (copy.textContent = 'Copy link'), 2000);
  };
  const write = async (): Promise<void> => navigator.clipboard.writeText(location.href);
  const copy = button(
    'Copy link',
    () =>
      void write().then(
        () => say('Copied'),
        () => say('Copy it from the address bar'),
      ),
    { ariaLive: 'polite' },
  );
  return copy;
}

function handleShortcut(event: KeyboardEvent): void {
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
  if (event.key === 'Escape') adjust({ step: '' });
  if (event.key !== '/') return;
  event.preventDefault();
  sidebar.search.focus();
  sidebar.search.select();
}
