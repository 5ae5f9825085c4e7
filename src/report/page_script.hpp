#pragma once

namespace boolfit {

// The page can be read without it. Users' text is only ever copied as text or as whole elements.
inline constexpr const char* page_script = R"js(
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
for (const tools of all('.tools')) tools.hidden = false;

for (const button of all('button[data-file]')) {
  button.addEventListener('click', () => {
    const svg = button.closest('figure').querySelector('svg').cloneNode(true);
    svg.removeAttribute('style');
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], {type: 'image/svg+xml'}));
    link.download = button.dataset.file;
    link.click();
  });
}
document.querySelector('[data-open]')?.addEventListener('click', ({target}) => {
  const open = target.textContent === 'Open all';
  for (const fold of all('.readout')) fold.open = open;
  target.textContent = open ? 'Close all' : 'Open all';
});

let openedForPrint = [];
addEventListener('beforeprint', () => {
  openedForPrint = all('details:not([open])');
  for (const fold of openedForPrint) fold.open = true;
});
addEventListener('afterprint', () => { for (const fold of openedForPrint) fold.open = false; });

function explore(figure) {
  const [canvas, svg, panel, search, status] =
      ['.canvas', 'svg', '.panel', 'input', '[role=status]'].map(selector => figure.querySelector(selector));
  const natural = svg.viewBox.baseVal.width;
  const nodes = all('.node', svg), edges = all('.edge', svg);
  const nameOf = node => node.querySelector('title').textContent;
  const middle = element => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const scale = () => svg.getBoundingClientRect().width / natural;

  function zoom(to) {
    const before = scale(), whole = Math.min(1, canvas.offsetWidth / natural);
    const x = canvas.scrollLeft + canvas.clientWidth / 2, y = canvas.scrollTop + canvas.clientHeight / 2;
    const zoomed = canvas.classList.toggle('zoomed', to > whole);
    svg.style.width = zoomed ? `${Math.min(to, 4) * natural}px` : '';
    const growth = scale() / before;
    canvas.scrollTo(x * growth - canvas.clientWidth / 2, y * growth - canvas.clientHeight / 2);
    status.textContent = zoomed ? 'Showing a part: drag or scroll for the rest' : '';
  }

  function choose(id) {
    const near = new Set([id]);
    for (const edge of edges) {
      const {from, to} = edge.dataset;
      if (edge.classList.toggle('near', from === id || to === id)) near.add(from).add(to);
    }
    for (const node of nodes) {
      node.classList.toggle('near', near.has(node.dataset.node));
      node.classList.toggle('chosen', node.dataset.node === id);
    }
    panel.hidden = !svg.classList.toggle('focused', id !== undefined);
    if (panel.hidden) return panel.replaceChildren();
    const row = document.getElementById(`r${id}`).cloneNode(true);
    row.removeAttribute('id');
    row.querySelector('details')?.setAttribute('open', '');
    panel.replaceChildren(row);
  }

  function reveal(id) {
    choose(id);
    if (scale() < 0.75) zoom(1);
    const node = document.getElementById(`n${id}`);
    const [x, y] = middle(node), [centreX, centreY] = middle(canvas);
    canvas.scrollBy(x - centreX, y - centreY);
    scrollBy(0, middle(node)[1] - 0.4 * innerHeight);
  }

  const names = nodes.map(nameOf).sort(new Intl.Collator('en', {numeric: true}).compare);
  figure.querySelector('datalist').append(...names.map(name => new Option(name)));
  search.addEventListener('input', () => {
    const typed = search.value.trim().toLowerCase();
    const matches = nodes.filter(node => nameOf(node).toLowerCase().includes(typed));
    const found = matches.find(node => nameOf(node).toLowerCase() === typed) ?? (matches.length === 1 && matches[0]);
    status.textContent = matches.length ? '' : 'No such node is drawn';
    if (typed && found) return reveal(found.dataset.node);
    choose();
    svg.classList.toggle('focused', typed !== '');
    for (const node of matches) node.classList.add('near');
  });
  for (const button of all('[data-zoom]', figure))
    button.addEventListener('click', () => zoom(scale() * button.dataset.zoom));

  let dragged = 0;
  canvas.addEventListener('pointerdown', () => { dragged = 0; });
  canvas.addEventListener('pointermove', ({buttons, pointerType, movementX, movementY}) => {
    if (buttons !== 1 || pointerType !== 'mouse') return;
    dragged += Math.hypot(movementX, movementY);
    canvas.scrollBy(-movementX, -movementY);
  });
  canvas.addEventListener('click', ({target}) => { if (dragged < 5) choose(target.closest('.node')?.dataset.node); });
  document.addEventListener('click', event => {
    const link = event.target.closest('a[data-node]');
    if (!link) return;
    event.preventDefault();
    history.pushState(null, '');  // So that Back returns to the table.
    reveal(link.dataset.node);
  });
}
all('#graph').forEach(explore);
)js";

}  // namespace boolfit
