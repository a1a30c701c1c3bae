import { Atlas } from './atlas.ts';
import { cataloguesOf } from './catalogues.ts';
import { markChanges } from './changes.ts';
import { box, button, element, selectionLink, span } from './dom.ts';
import { Preferences } from './preferences.ts';
import { Sidebar } from './sidebar.ts';
import { Stage } from './stage.ts';
import { followState, go } from './state.ts';
import { titleOf } from './toolbar.ts';

const atlas = new Atlas();
markChanges(atlas);
const preferences = new Preferences(atlas.map, () => stage.renewLinks());
const stage = new Stage(atlas, preferences);
const sidebar = new Sidebar(
  cataloguesOf(atlas),
  atlas.entries.some(({ evidence }) => evidence),
  () => stage.focus(),
);

document.body.append(box('page', header(), sidebar.element, stage.element));
addEventListener('keydown', handleShortcut);
followState((state) => {
  const selection = stage.show(state);
  sidebar.show(state, {
    entry: selection?.entry?.key,
    target: selection?.target?.key,
    finding: selection?.finding?.key,
  });
  document.title = `${selection ? titleOf(selection) : 'Overview'} · ${atlas.map.product}`;
});

function header(): HTMLElement {
  const { product, generatedAt } = atlas.map;
  const summary = `Mapped on ${generatedAt.slice(0, 10)}`;
  const legend = box(
    'legend',
    span('key entry', 'entry point'),
    span('key function', 'function'),
    span('key fan-out', 'fan-out'),
    span('key request', 'request'),
    span('key target data_mutation', 'outcome'),
    span('key doubtful', 'uncertain'),
    atlas.changed.length > 0 && span('key gained', 'gained'),
    atlas.changed.length > 0 && span('key lost', 'lost'),
  );
  return element(
    'header',
    {},
    sidebar.opener,
    element('h1', {}, product),
    Object.assign(selectionLink({}, 'Overview'), { className: 'home' }),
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
  if (event.key === 'Escape') go({ step: '' });
  if (event.key !== '/') return;
  event.preventDefault();
  sidebar.startSearch();
}
