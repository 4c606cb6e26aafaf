#include "report/html/html.h"

/* In pieces, since C promises strings of only 4,095 characters. */
static const char COLOURS[] =
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1b2028;--dim:#59626f;"
    "--rule:#e1e4e9;--hover:#f5f7fa;--fail:#c4262e;--warn:#975f00;--unsure:#6a55c2;"
    "--improved:#08747f;--pass:#1c7a3e;--old:#737d8b;--new:#1766d1}\n"
    "@media (prefers-color-scheme:dark){:root{--page:#0f1217;--card:#181c23;--ink:#e5e9ef;"
    "--dim:#9ba5b3;--rule:#2b313b;--hover:#1e232c;--fail:#ff7b78;--warn:#e5b04a;--unsure:#b3a3ff;"
    "--improved:#52cbd6;--pass:#5bc982;--old:#98a2b0;--new:#62a8ff}}\n"
    ".fail{--tone:var(--fail)}.warn{--tone:var(--warn)}.unsure{--tone:var(--unsure)}"
    ".improved{--tone:var(--improved)}.pass{--tone:var(--pass)}.skipped{--tone:var(--dim)}\n"
    ".old{--tone:var(--old)}.new{--tone:var(--new)}.zone,.edge{--tone:var(--fail)}"
    ".soft{--tone:var(--warn)}\n";

static const char PAGE[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:1240px;padding:24px 20px;background:var(--page);color:var(--ink);"
    "font:14px/1.45 system-ui,-apple-system,'Segoe UI',Roboto,'Liberation Sans',sans-serif;"
    "font-variant-numeric:tabular-nums;overflow-wrap:anywhere}\n"
    "header,section{background:var(--card);border:1px solid var(--rule);border-radius:10px;"
    "margin-bottom:16px;overflow:clip}\n"
    "header{display:flex;flex-wrap:wrap;gap:12px 40px;justify-content:space-between;"
    "align-items:center;padding:16px 20px;border-left:6px solid var(--tone)}\n"
    "h1{margin:0;font-size:28px;line-height:1.2;color:var(--tone)}\n"
    "h1 small{margin-left:8px;font-size:14px;font-weight:400;color:var(--dim)}\n"
    "header p{margin:4px 0 0;font-size:16px}\n"
    "dl{display:grid;grid-template-columns:max-content auto;gap:1px 14px;margin:0;font-size:13px}\n"
    "dt{color:var(--dim)}dd{margin:0}\n"
    "h2{margin:0;padding:12px 16px;font-size:15px}\n"
    "h2 small{margin-left:8px;font-size:13px;font-weight:400;color:var(--dim)}\n"
    "ul{margin:0;padding:0 16px 12px 34px}\n"
    "code{white-space:pre-wrap}\n"
    "footer{color:var(--dim);font-size:12px;text-align:center}\n"
    ".status{color:var(--tone);font-weight:600;white-space:nowrap}\n"
    ".dim{color:var(--dim)}.narrow{display:none}\n"
    ".tag{display:inline-block;margin-left:6px;padding:0 7px;border:1px solid "
    "var(--rule);border-radius:9px;"
    "font-size:12px;color:var(--dim);white-space:nowrap}\n";

static const char ROWS[] =
    "summary{cursor:pointer;list-style:none}summary::-webkit-details-marker{display:none}\n"
    "summary:hover{background:var(--hover)}summary:focus-visible{outline-offset:-2px}\n"
    "summary::before{content:'';width:6px;height:6px;border:solid var(--dim);"
    "border-width:0 1.5px 1.5px 0;transform:rotate(-45deg)}\n"
    "[open]>summary::before{transform:rotate(45deg)}\n"
    ".row{display:grid;align-items:center;column-gap:10px;padding:0 16px;grid-template-columns:"
    "8px 94px minmax(0,1.6fr) 164px 68px minmax(150px,1fr) 156px 72px}\n"
    ".row>span{padding:6px 0}.row>.number{text-align:right}\n"
    ".values>span{display:inline-block}\n"
    ".head{position:sticky;top:0;z-index:1;background:var(--card);color:var(--dim);font-size:12px;"
    "border-bottom:1px solid var(--rule);margin-bottom:-1px}.head::before{content:''}\n"
    ".check,.fold,article{border-top:1px solid var(--rule)}\n"
    ".fold>summary{display:flex;gap:12px;align-items:center;padding:8px 16px}\n"
    ".fold>.check{content-visibility:auto;contain-intrinsic-size:auto 33px}\n"
    ".fold>ul{padding-top:0;font-size:13px}\n"
    ".body{padding:6px 16px 14px 34px}.body>p,article p{margin:0 0 2px}\n"
    "article{display:grid;grid-template-columns:94px minmax(0,1fr);gap:10px;"
    "padding:10px 16px 10px 34px}\n"
    ".examples{padding:4px 0 0 18px;font:12.5px/1.6 ui-monospace,Menlo,Consolas,monospace}\n"
    "table{margin-top:10px;border-collapse:collapse;font-size:13px}\n"
    "th,td{padding:1px 0 1px 22px;text-align:right;font-weight:400}th{color:var(--dim)}\n"
    "th:first-child{padding:0;text-align:left;white-space:nowrap}\n";

static const char PLOTS[] =
    ".forest{width:100%;height:100%;min-height:32px;contain:size;overflow:visible}\n"
    "text{fill:var(--dim);font-size:11px;text-anchor:middle}text.end{text-anchor:end}\n"
    "path{fill:none}.grid{stroke:var(--rule)}.zero{stroke:var(--dim);stroke-opacity:.6}\n"
    "rect.zone{fill:var(--tone);fill-opacity:.09}\n"
    "line.zone,path.zone,.edge{stroke:var(--tone);stroke-dasharray:4 3;stroke-opacity:.75}\n"
    ".span{stroke:var(--tone);stroke-width:2.5;stroke-linecap:round}\n"
    "circle{fill:var(--tone);stroke:var(--card)}\n"
    "path.old{fill:var(--tone);fill-opacity:.33}\n"
    "path.new{fill:var(--tone);fill-opacity:.13;stroke:var(--tone);stroke-width:1.5}\n"
    "path.mark{stroke:var(--tone);stroke-width:1.5}path.old.mark{stroke-dasharray:2 2}\n"
    ".curve{stroke:var(--new);stroke-width:2;stroke-linejoin:round}\n"
    ".figures{display:grid;grid-template-columns:1fr 1fr;gap:0 32px}\n"
    "figure{margin:12px 0 0;min-width:0}figure svg{display:block;width:100%;overflow:visible}\n"
    "figcaption,figure p{margin:0;font-size:12px;color:var(--dim)}\n"
    "figcaption b{color:var(--ink);font-size:13px}\n"
    "i{display:inline-block;width:10px;height:10px;margin:0 5px -1px 14px}\n"
    "i.old{background:var(--tone);opacity:.45}i.new{border:1.5px solid var(--tone)}"
    "i.zone{border:1px dashed var(--tone)}\n";

static const char CHARTS[] =
    ".chart{margin:6px 0 0;padding:0 24px 0 84px}.chart svg svg{overflow:visible}\n"
    ".chart path{vector-effect:non-scaling-stroke}text.start{text-anchor:start}\n"
    ".chart rect{fill:var(--ink);opacity:0}.chart rect:hover{opacity:.12}\n"
    ".chart figcaption{margin-top:4px}.chart figcaption "
    "span{display:inline-block;margin-right:14px}\n"
    ".run{--paint:var(--new)}.raw{--paint:var(--old)}.spike,.worse{--paint:var(--warn)}"
    ".marked,.stands{--paint:var(--tone)}.better{--paint:var(--improved)}"
    ".slight{--paint:var(--dim)}\n"
    ".dots{stroke:var(--paint);stroke-width:3.5;stroke-linecap:round}.dots.run{stroke-opacity:.8}"
    ".dots.raw{stroke-width:2.5;stroke-opacity:.45}.dots.spike{stroke-width:5}"
    ".few .dots.run,.few .dots.spike{stroke-width:6}.few .dots.raw{stroke-width:5}"
    ".dots.marked{stroke-width:10}\n"
    "path.band{fill:var(--new);fill-opacity:.13}path.level{stroke:var(--ink);stroke-width:1.5}\n"
    "path.reference{stroke:var(--ink);stroke-dasharray:5 4;stroke-opacity:.7}\n"
    "path.accepted{stroke:var(--pass);stroke-width:2;stroke-dasharray:2 3}\n"
    ".step{stroke:var(--paint);stroke-opacity:.7}.step.stands{stroke-width:1.5;stroke-opacity:1}"
    ".step.slight{stroke-dasharray:2 "
    "3}text.size{fill:var(--paint);font-size:12px;font-weight:600}\n"
    ".chart i{width:6px;height:6px;margin:0 5px 1px 0;border-radius:50%;background:var(--paint)}"
    ".chart i.raw{opacity:.5}.chart i.marked{width:9px;height:9px;margin-bottom:0}\n"
    ".chart i.band{width:14px;height:10px;margin-bottom:-1px;border-radius:0;background:var(--new);"
    "opacity:.2}\n"
    ".chart i.level,.chart i.reference{width:14px;height:0;margin-bottom:3px;border-radius:0;"
    "border-top:1.5px solid var(--ink)}.chart i.reference{border-top-style:dashed}\n"
    ".chart i.accepted{width:0;height:11px;margin-bottom:-1px;border-radius:0;"
    "border-left:2px dotted var(--pass)}\n"
    "@media (max-width:640px){.chart{padding:0 8px 0 64px}.chart .inner{display:none}"
    ".chart text,.chart text.size{font-size:10px}}\n";

static const char NARROW[] =
    "@media (max-width:1000px){body{padding:10px 8px}h2 small{display:block;margin:0}\n"
    ".row{grid-template-columns:8px 94px minmax(0,1fr) 72px;padding:0 12px}\n"
    ".row>.values,.row>.interval{display:none}.row>.forest{grid-column:2/4;min-height:24px}\n"
    ".narrow{display:block}.head>span{display:none}.head>.limit{display:block;grid-area:1/4}\n"
    ".body,article{padding-left:16px}article{display:block}th,td{padding-left:10px}}\n"
    "@media (max-width:640px){.figures{grid-template-columns:1fr}figure text{font-size:13px}}\n"
    "@media print{body{background:none}.check{break-inside:avoid}}\n";

void html_style(struct buffer *out)
{
    static const char *const parts[] = {COLOURS, PAGE, ROWS, PLOTS, CHARTS, NARROW};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buffer_add_string(out, parts[i]);
}
