// Runs the built book's playgrounds on the page's Python.
{
  const roots = [...document.querySelectorAll(".kc-playground")];
  const address = (link) => new URL(link, location).href;
  const saved = new URLSearchParams(location.search).get("playground");
  // A link cut short may have lost its name, and the page's first playground then says so.
  const meant = saved !== null && (document.getElementById(`playground-${saved}`) ?? roots[0]);
  for (const root of roots) {
    const ask = (request, progress) => callPython(`${root.dataset.python}:respond`, [request], progress);
    mountPlayground(root, { ask, address, link: root === meant ? location.href : "" });
  }
}
