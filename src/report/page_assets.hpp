#pragma once

namespace boolfit {

inline constexpr const char* page_style = R"css(
body { font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #22272e; background: #fff;
       max-width: 1140px; margin: 0 auto; padding: 20px 24px 60px }
h1 { font-size: 24px; margin: 0 0 4px; overflow-wrap: anywhere }
h2 { font-size: 19px; margin: 32px 0 8px; padding-top: 14px; border-top: 1px solid #d3d8de }
h3 { font-size: 16px; margin: 22px 0 4px }
p, li { max-width: 60em }
p { margin: 6px 0 }
a, summary { color: #0072b2 }
nav a { margin-right: 16px }
summary, button { cursor: pointer }
button { font: inherit; font-size: 13px; padding: 2px 10px }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; overflow-wrap: anywhere }
pre { background: #eef0f3; padding: 8px 12px; white-space: pre-wrap }
.figures { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0 10px }
.figures div { flex: 1 1 170px; background: #eef0f3; border-radius: 4px; padding: 8px 14px }
.figures b { display: block; font-size: 20px; white-space: nowrap }
.quiet, figcaption { color: #59626d }
figure { margin: 0 }
figcaption { font-size: 14px; margin: 6px 0 }
.canvas { overflow-x: auto }
#family + figure .canvas { max-height: 1400px }
#family + figure .canvas div { margin: auto }
.canvas svg { display: block; width: 100%; height: auto }
table { border-collapse: collapse; margin: 8px 0 }
th, td { text-align: left; vertical-align: top; padding: 3px 22px 3px 0; border-bottom: 1px solid #e4e7eb }
.choice { display: flex; align-items: baseline; gap: 8px }
.share { flex: none; width: 3em; text-align: right; font-variant-numeric: tabular-nums }
.bar { flex: none; width: 80px; height: 9px; background: #e4e7eb }
.bar i { display: block; height: 100%; background: #0072b2 }
.columns { columns: 330px; column-gap: 40px; padding-left: 20px; margin: 6px 0 }
.columns > * { break-inside: avoid }
div.columns { padding: 0 }
.node { padding-bottom: 10px }
.edge:hover path { opacity: 1; stroke-width: 4 }
@media print {
  nav, button { display: none }
  #family + figure .canvas { max-height: none }
  .canvas div { min-width: 0 !important }
  .bar { print-color-adjust: exact }
}
)css";

inline constexpr const char* page_script = R"js(
for (const button of document.querySelectorAll('button[data-file]')) {
  button.hidden = false;
  button.addEventListener('click', () => {
    const svg = new XMLSerializer().serializeToString(button.closest('figure').querySelector('svg'));
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([svg], {type: 'image/svg+xml'}));
    link.download = button.dataset.file;
    link.click();
  });
}
)js";

}  // namespace boolfit
