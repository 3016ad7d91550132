'use strict';
// All text comes from the page's own elements, and is only ever set as text.
const byId = id => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const linkTo = id => element('a', { href: '#' + id }, byId(id).dataset.label);

/** Everything that `next` leads to from the start, nearest first. */
function reach(start, next) {
  const found = new Set(next(start));
  for (const each of found) next(each).forEach(other => found.add(other));
  return found;
}

function setUpGraph() {
  const canvas = byId('canvas');
  const svg = canvas.firstElementChild;
  const { width, height } = svg.viewBox.baseVal;
  const nodes = all('.node', svg);
  const edges = all('.edge', svg);
  const inputsOf = id => edges.filter(edge => edge.dataset.to === id).map(edge => edge.dataset.from);
  const readersOf = id => edges.filter(edge => edge.dataset.from === id).map(edge => edge.dataset.to);
  const fitWidth = () => Math.min(1, (canvas.offsetWidth - 2) / width);
  const fit = () => Math.min(fitWidth(), (parseFloat(getComputedStyle(canvas).maxHeight) - 2) / height);
  let scale = 1;

  function zoom(to) {
    const x = (canvas.scrollLeft + canvas.clientWidth / 2) / scale;
    const y = (canvas.scrollTop + canvas.clientHeight / 2) / scale;
    scale = Math.min(2, to);
    svg.style.width = width * scale + 'px';
    svg.style.height = height * scale + 'px';
    canvas.scrollTo(x * scale - canvas.clientWidth / 2, y * scale - canvas.clientHeight / 2);
  }

  function listed(role, title, direct, reached) {
    const further = reached.size - direct.length;
    return element('p', { className: role }, element('b', {}, title),
      ...direct.flatMap((id, i) => [i ? ', ' : ' ', linkTo(id)]),
      direct.length ? further ? `, and ${further} more beyond` : '' : ' none');
  }

  function choose(id) {
    const inputs = reach(id, inputsOf);
    const readers = reach(id, readersOf);
    svg.classList.toggle('choosing', Boolean(id));
    for (const { classList, dataset } of nodes) {
      classList.toggle('chosen', dataset.id === id);
      classList.toggle('input', inputs.has(dataset.id));
      classList.toggle('reader', readers.has(dataset.id));
    }
    for (const { classList, dataset } of edges) {
      classList.toggle('input', dataset.to === id || inputs.has(dataset.to));
      classList.toggle('reader', dataset.from === id || readers.has(dataset.from));
    }
    byId('chosen').replaceChildren(...id
      ? [element('p', {}, element('b', {}, byId(id).dataset.label), ' ', element('a', { href: '#' + id }, 'Open it ↓')),
        listed('input', 'Inputs:', inputsOf(id), inputs), listed('reader', 'Readers:', readersOf(id), readers)]
      : [element('p', { className: 'quiet' }, 'Choose a box to see its inputs and its readers. Choose it again to open it.')]);
  }

  canvas.addEventListener('click', event => {
    const node = event.target.closest('.node');
    if (node?.classList.contains('chosen')) return;
    event.preventDefault();
    choose(node?.dataset.id);
  });
  canvas.addEventListener('keydown', event => event.key === 'Escape' && choose());
  all('[data-choose]').forEach(link => link.addEventListener('click', () => {
    choose(link.dataset.choose);
    // The browser first notes the reader's place, to which Back returns.
    setTimeout(() => svg.querySelector('.chosen').scrollIntoView({ block: 'center', inline: 'center' }));
  }));
  all('[data-zoom]').forEach(button => button.addEventListener('click', () => zoom(scale * button.dataset.zoom || fit())));
  byId('zoom').hidden = false;
  // Below this, names cannot be read.
  zoom(Math.max(0.7, fitWidth()));
  canvas.scrollLeft = 0;
  // A large graph may have nothing in its corner.
  const first = nodes.reduce((a, b) => b.getBoundingClientRect().left < a.getBoundingClientRect().left ? b : a);
  canvas.scrollTop += first.getBoundingClientRect().top - canvas.getBoundingClientRect().top - canvas.clientHeight / 2;
  choose();
}

/** Lays out every column between one and its files, with the formulas of each and the steps that chose its rows. */
function setUpTrails() {
  const direct = new Map(all('.column').map(column =>
    [column.id, all('.trail a', column).map(link => link.getAttribute('href').slice(1))]));
  const place = new Map([...direct.keys()].map((id, i) => [id, i]));
  const section = id => byId(id).closest('.subject');
  for (const trail of all('.trail')) {
    trail.addEventListener('toggle', () => {
      // The page has each stream after its inputs.
      const way = [...reach(trail.closest('.column').id, id => direct.get(id))]
        .sort((a, b) => section(a) === section(b) ? place.get(a) - place.get(b) : place.get(b) - place.get(a));
      const lines = (id, i) => [
        ...all(direct.get(id).length ? '.meaning > .own' : '.meaning > p', byId(id)),
        ...i && section(way[i - 1]) === section(id) ? [] : all('.recipe .chooses', section(id))];
      trail.lastElementChild.replaceChildren(...way.map((id, i) =>
        element('li', {}, linkTo(id), ...lines(id, i).map(line => line.cloneNode(true)))));
    }, { once: true });
  }
}

function setUpSearch() {
  const MOST = 50;
  const input = byId('search');
  const found = byId('found');
  const folded = text => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const entries = all('.subject, .column, #status').map(target => {
    const isColumn = target.matches('.column');
    const notes = all(isColumn ? '.meaning > p' : ':scope > :is(.description, pre), .place, .step, .notice :is(p, pre, li)', target)
      .filter(note => isColumn || !note.closest('.column'))
      .map(note => note.textContent);
    const name = folded(isColumn ? target.querySelector('h4').textContent : target.dataset.label.replace(/^\w+\./, ''));
    return { target, notes, name, isColumn, text: folded([target.dataset.label, name, ...notes].join('\n')) };
  });

  function search() {
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    const rank = ({ name, isColumn }) =>
      2 * (name === words.join(' ') ? 0 : words.every(word => name.includes(word)) ? 1 : 2) + isColumn;
    const hits = entries.filter(entry => words.every(word => entry.text.includes(word)))
      .sort((a, b) => rank(a) - rank(b) || (a.target.id === 'status') - (b.target.id === 'status'));
    found.hidden = !words.length;
    found.replaceChildren(...hits.slice(0, MOST).map(({ target, notes }) => {
      const link = linkTo(target.id);
      link.append(element('small', {}, notes.find(note => words.every(word => folded(note).includes(word)))
        ?? notes.find(note => words.some(word => folded(note).includes(word))) ?? ''));
      return link;
    }));
    if (!hits.length || hits.length > MOST) {
      found.append(element('p', { className: 'quiet' }, hits.length ? `and ${hits.length - MOST} more` : 'Nothing matches.'));
    }
  }

  input.addEventListener('input', search);
  input.addEventListener('focus', search);
  byId('finder').addEventListener('keydown', event => {
    const stops = [input, ...all('a', found)];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === 'Enter' && event.target === input && !found.hidden) {
      stops[1]?.click();
    } else if (event.key === 'Escape') {
      found.hidden = true;
    }
  });
  document.addEventListener('click', event => { if (event.target !== input) found.hidden = true; });
  document.addEventListener('keydown', event => {
    if (event.key === '/' && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
  byId('finder').hidden = false;
}

/** Says when a table is wider than its place, and brings the rows that an earlier stream dropped to each stream that lists them. */
function setUpTables() {
  const hints = new ResizeObserver(changes => changes.forEach(({ target }) =>
    target.classList.toggle('cut', target.scrollWidth > target.clientWidth + 1)));
  all('.scroll').forEach(table => hints.observe(table));
  for (const rows of all('[data-copy]')) {
    rows.addEventListener('toggle', () => {
      rows.lastElementChild.replaceWith(byId(rows.dataset.copy).lastElementChild.cloneNode(true));
      hints.observe(rows.lastElementChild);
    }, { once: true });
  }
  // Paper cannot be opened.
  const closed = [];
  addEventListener('beforeprint', () => {
    closed.push(...all('.drops [id], .files, details.notice, .notice details').filter(part => !part.open));
    closed.forEach(part => { part.open = true; });
  });
  addEventListener('afterprint', () => closed.splice(0).forEach(part => { part.open = false; }));
}

setUpSearch();
if (byId('canvas')) {
  setUpGraph();
  setUpTrails();
  setUpTables();
}
