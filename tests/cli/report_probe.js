// Appended to a copy of a report by test_report.py. Each function uses the page, and returns what it saw.
const one = selector => document.querySelector(selector);
const every = (selector, root = document) => [...root.querySelectorAll(selector)];
const texts = (selector, root) => every(selector, root).map(element => element.textContent);
const box = element => element.getBoundingClientRect();
const title = node => node.querySelector('title').textContent;

async function content() {
  const blobs = [], files = [];
  URL.createObjectURL = blob => { blobs.push(blob); return '#'; };
  HTMLAnchorElement.prototype.click = function () { files.push(this.download); };
  for (const button of every('button')) if (button.offsetWidth) button.click();
  return {
    files,
    saved: await Promise.all(blobs.map(blob => blob.text())),
    drawn: every('figure').map(figure => texts('text', figure.querySelector('svg'))),
    table: texts('.row > b'),
    bold: texts('b'),
    plots: every('.readout use[href^="#p"]').filter(plot => box(plot).width > 100).length,
    marks: every('.plot .contradicted').length,
    spilled: every('.node rect + text').filter(text => box(text).width > box(text.previousElementSibling).width).length,
    overflow: document.documentElement.scrollWidth > innerWidth,
    deadLinks: every('a, use').filter(link => !one(link.getAttribute('href'))).length,
    external: every('[src], link').length + performance.getEntriesByType('resource').length,
  };
}

function graphAndTable() {
  const rows = every('.row[id]'), idOf = row => row.id.slice(1);
  const edgesInto = row => every(`.edge[data-to="${idOf(row)}"]`);
  const shareOf = edge => edge.querySelector('[stroke-dasharray]') ? edge.querySelector('text').textContent : '100%';
  return {
    names: rows.map(row => title(one(`#n${idOf(row)}`))),
    times: texts('#times text'),
    drawn: every('.edge').map(edge => `${edge.dataset.from} ${edge.dataset.to} ${shareOf(edge)}`),
    tabled: rows.flatMap(row => every('[data-from]', row).map(
        item => `${item.dataset.from} ${idOf(row)} ${item.querySelector('.share').textContent}`)),
    regulators: rows.map(row => every('[data-from]', row).length),
    accounted: rows.map(row => edgesInto(row).length + Number(one(`#n${idOf(row)} .undrawn`)?.textContent ?? 0)),
    svg: one('#graph svg').textContent,
  };
}

function interaction() {
  const seen = {}, search = one('input'), canvas = one('.canvas');
  search.value = 'READOUT29';
  search.dispatchEvent(new Event('input'));
  const chosen = box(one('.chosen'));
  seen.found = title(one('.chosen'));
  seen.near = every('.node.near').map(title).sort();
  seen.inView = !!document.elementFromPoint(chosen.x + chosen.width / 2, chosen.y + chosen.height / 2)?.closest('.chosen');
  seen.zoomed = canvas.scrollWidth > canvas.clientWidth && one('[role=status]').textContent !== '';
  every('.rows .row > b a').find(link => link.textContent === 'readout1').click();
  seen.linked = title(one('.chosen'));
  seen.functions = every('.panel code').filter(code => code.checkVisibility()).length;
  one('[data-zoom="0"]').click();
  seen.whole = canvas.scrollWidth <= canvas.clientWidth && canvas.scrollHeight <= canvas.clientHeight;
  seen.foldMoved = every('.rows summary').filter(summary => {
    const before = JSON.stringify(box(summary));
    summary.click();
    return JSON.stringify(box(summary)) !== before;
  }).length;
  return seen;
}

function narrowLayout() {
  for (const fold of every('details')) fold.open = true;
  return {
    outside: every('table, .row, pre, code, svg, button, li').filter(part => box(part).right > innerWidth).map(
        part => part.tagName),
    tallestFormula: Math.max(...every('.row code').map(code => Math.round(box(code).height / 18))),
  };
}

// The print rules are in force here, on a page as wide as A4 less its margins.
function printLayout() {
  const closed = every('details:not([open])').length;
  dispatchEvent(new Event('beforeprint'));
  const graph = box(one('#graph svg'));
  const seen = {
    hidden: every('code, .readout svg').filter(part => !part.checkVisibility()).length,
    graphFits: graph.right <= innerWidth && box(one('#graph')).height < 950,
    breakable: every('#graph, .row:not(:has(details details)), .row li, .readout, .readout > div > div').filter(
        part => getComputedStyle(part).breakInside !== 'avoid').length,
    tools: every('button').filter(button => button.checkVisibility()).length,
  };
  dispatchEvent(new Event('afterprint'));
  return {...seen, restored: closed > 0 && every('details:not([open])').length === closed};
}
