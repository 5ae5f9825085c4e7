#pragma once

namespace boolfit {

// Nothing that folds is in CSS columns, which would move it when it opens.
inline constexpr const char* page_style = R"css(
body { font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #22272e; background: #fff;
       max-width: 1140px; margin: 0 auto; padding: 20px 24px 60px; overflow-wrap: break-word }
h1 { font-size: 24px; line-height: 1.25; margin: 0 0 6px }
h1 small { font-size: 13px; font-weight: normal; color: #59626d; white-space: nowrap }
h2 { font-size: 19px; margin: 32px 0 8px; padding-top: 14px; border-top: 1px solid #d3d8de }
h3 { font-size: 16px; margin: 22px 0 4px }
p, dd, figcaption { max-width: 62em }
p { margin: 6px 0 }
a, summary { color: #0072b2 }
a[data-node] { text-decoration: none }
nav a { margin-right: 12px; white-space: nowrap }
summary, button, .node { cursor: pointer }
button, input { font: inherit; font-size: 14px; padding: 3px 10px }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace }
pre { background: #eef0f3; padding: 8px 12px; white-space: pre-wrap }
.quiet, figcaption { color: #59626d }
[hidden] { display: none !important }

.overview { display: flex; flex-wrap: wrap; gap: 14px; margin: 16px 0 10px }
.overview section { flex: 1 1 300px; min-width: 0; background: #f4f6f8; border-radius: 6px; padding: 12px 16px }
.overview h2 { border: 0; margin: 0; padding: 0 }
.overview ul { margin: 0; padding-left: 20px }
.overview li { margin: 6px 0 }
.good::marker { content: "✓  "; color: #007a5a; font-weight: bold }
.caution::marker { content: "!  "; color: #d55e00; font-weight: bold }
#proved { font-size: 13px }

figure { margin: 0 }
figcaption { font-size: 14px; margin: 6px 0 }
.tools { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; padding: 6px 0; background: #fff }
#graph .tools { position: sticky; top: 0 }
.canvas { overflow: auto; border: 1px solid #d3d8de; border-radius: 4px }
.canvas svg { display: block; margin: auto; max-width: 100%; height: auto }
.canvas.zoomed { max-height: 75vh; cursor: grab; border-color: #0072b2; user-select: none }
.canvas.zoomed svg { max-width: none }
.focused :is(.node, .edge):not(.near) { opacity: 0.18 }
.node.chosen rect { stroke: #0072b2; stroke-width: 4; stroke-dasharray: none }
.edge:hover path { stroke-width: 4 }
.panel { position: sticky; bottom: 0; max-height: 30vh; overflow: auto; background: #f4f6f8; padding: 0 10px;
         border: 1px solid #0072b2 }

.row { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 5fr) minmax(0, 5fr); gap: 0 16px;
       align-items: start; padding: 3px 0; border-bottom: 1px solid #e4e7eb }
.row.heading { position: sticky; top: 0; background: #fff; border-color: #66707c }
.row ul { list-style: none; margin: 0; padding: 0 }
.row li { display: flex; align-items: baseline }
.row li > :not(.share) { min-width: 0 }
.share { display: inline-block; flex: none; width: 3.4em; margin-right: 8px; text-align: right; white-space: nowrap;
         font-variant-numeric: tabular-nums }
.certain .share { font-weight: bold }
table { border-collapse: collapse; margin: 8px 0 }
th, td { text-align: left; vertical-align: top; padding: 3px 22px 3px 0; border-bottom: 1px solid #e4e7eb }
td :is(a, code) { overflow-wrap: anywhere }
.columns { columns: 300px; padding-left: 20px; margin: 6px 0 }
dt { font-weight: bold; margin-top: 6px }
dd { margin-left: 20px }

.source { height: 0; overflow: hidden }
.source svg { width: 0; height: 0 }
.legend span { display: inline-block; margin-right: 12px; font-size: 13px }
.readout { border-top: 1px solid #e4e7eb }
.readout > summary { position: sticky; top: 0; background: #fff; padding: 3px 0 }
.readout > div { display: flex; flex-wrap: wrap; align-items: end; gap: 6px 8px; padding-bottom: 10px }
.readout > div > div { font-size: 11px; line-height: 1.2; text-align: center }
.readout svg { display: block; font-family: Helvetica, Arial, sans-serif }

@media screen and (max-width: 600px) {
  body { padding: 12px 12px 40px }
  .row { display: block }
  .row.heading { display: none }
  .row > :is(div, details) { margin-left: calc(3.4em + 8px) }
  th, td { padding-right: 8px; font-size: 13px }
  td:nth-child(2) { overflow-wrap: anywhere }
  .readout > div { justify-content: space-evenly }
}
@media print {
  body { font-size: 12px; padding: 0 }
  nav, .tools, .panel, .screen { display: none }
  details::details-content { content-visibility: visible }
  code, pre { font-size: 10px }
  h2, h3, :is(h2, h3) + p, summary, figcaption, .row.heading, tr:has(th) { break-after: avoid }
  #graph, .row, li, tr, .overview section, .readout, .readout > div > div { break-inside: avoid }
  .row:has(details details) { break-inside: auto }
  .row > details { grid-column: 2 / -1 }
  .row.heading, .readout > summary { position: static }
  .canvas, .canvas.zoomed { max-height: none; overflow: visible; border: 0 }
  .canvas svg { width: auto !important; max-width: 100% !important; max-height: 20cm }
  .focused :is(.node, .edge):not(.near) { opacity: 1 }
}
)css";

}  // namespace boolfit
